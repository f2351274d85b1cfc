// SPDX-License-Identifier: LGPL-3.0-or-later
// Memory for the runtime's and the shim's own objects. It is never HLS data, even inside
// `single`, the job stops when there is none, and any rank may release it with free.
#pragma once

#include "runtime/export.h"

#include <stdatomic.h>
#include <stddef.h>

#define HLS_ALLOCATOR HLS_EXPORT __attribute__((returns_nonnull, warn_unused_result))

// Zeroed.
HLS_ALLOCATOR void *hls_allocate(size_t count, size_t size);

// Zeroed, and aligned for HLS_APART members.
HLS_ALLOCATOR void *hls_allocate_apart(size_t count, size_t size);

// Like reallocarray: new bytes are not zeroed, and `block` may be NULL.
HLS_ALLOCATOR void *hls_resize(void *block, size_t count, size_t size);

HLS_ALLOCATOR char *hls_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The HLS heap that serves the calling thread's malloc, or NULL for the C library's.
struct hls_heap;
HLS_EXPORT extern __thread struct hls_heap *hls_current_heap
    __attribute__((tls_model("initial-exec")));

HLS_EXPORT extern __thread int hls_own_blocks_depth __attribute__((tls_model("initial-exec")));

// Between these, which nest, what the calling thread gets from malloc is such memory too, whatever
// `single` or placement rule the program's blocks would follow. The fences are there because the
// compiler takes malloc for a built-in that reads no globals, and would drop the stores.
static inline int hls_begin_own_blocks(void) {
    int depth = ++hls_own_blocks_depth;
    atomic_signal_fence(memory_order_seq_cst);
    return depth;
}

static inline void hls_end_own_blocks(void) {
    atomic_signal_fence(memory_order_seq_cst);
    hls_own_blocks_depth--;
}

static inline void hls_end_own_scope(const int *depth) {
    (void)depth;
    hls_end_own_blocks();
}

// The same, from here to the end of the enclosing braces.
#define HLS_OWN_BLOCKS \
    __attribute__((cleanup(hls_end_own_scope), unused)) int own_blocks = hls_begin_own_blocks()
