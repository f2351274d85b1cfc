// SPDX-License-Identifier: LGPL-3.0-or-later
// The heaps that serve malloc inside `single`: one for each copy of a variable.
#pragma once

#include "runtime/export.h"
#include "runtime/topology/instances.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Valid with `name` and `instance` set and the rest zero. It costs no more until it is used.
struct hls_heap {
    const char *name;
    const struct hls_instance *instance;
    _Atomic unsigned arena; // jemalloc's number for it, or 0 for none yet.
    _Atomic size_t bytes;
    _Atomic size_t peak_bytes;
};

// `alignment` is a power of two, or 0 for malloc's. Returns NULL with errno set on failure.
HLS_EXPORT void *hls_heap_allocate(struct hls_heap *heap, size_t size, size_t alignment, bool zero);

// These take a block of any heap, on any thread. A resized block stays in its heap.
HLS_EXPORT void *hls_heap_resize(void *block, size_t size);
HLS_EXPORT void hls_heap_free(void *block);
HLS_EXPORT size_t hls_heap_block_size(const void *block);

// Whether the code at `caller` allocates for the C library's own use, and never for the program's.
HLS_EXPORT bool hls_allocates_for_libc(const void *caller);

// Makes `heap`, or NULL, current on the calling thread and its rank's OpenMP workers. Returns the
// one that was.
struct hls_heap *hls_switch_heap(struct hls_heap *heap);

// Whether OpenMP started the calling thread.
extern __thread bool hls_is_worker __attribute__((tls_model("initial-exec")));

// Called once, before any rank starts.
void hls_workers_start(void);
void hls_find_libc_callers(void);
