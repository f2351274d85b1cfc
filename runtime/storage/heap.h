// SPDX-License-Identifier: LGPL-3.0-or-later
// The heaps that serve malloc inside `single`, and blocks that are placed on a kind of memory. Each
// copy of a variable has a *base* heap, and so has the private memory of each rank. A base heap
// gets a sibling for each other kind and policy that its owner asks for, and for each other
// process.
#pragma once

#include "runtime/export.h"
#include "runtime/job/memory.h"
#include "runtime/storage/preference.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Valid with the first five members set and the rest zero. It costs no more until it is used.
struct hls_heap {
    const char *name;
    const struct hls_instance *instance;
    struct hls_preference *preference;
    struct hls_heap *base;
    int process;                                 // As in hls_segment. It alone can use the arena.
    struct hls_returned_block *_Atomic returned; // What other processes have freed.
    struct hls_heap *_Atomic sibling;
    _Atomic unsigned arena; // jemalloc's number for it, or 0 for none yet.
    struct heap_hooks *hooks;
    _Atomic size_t bytes; // Of a base heap with its siblings.
    _Atomic size_t peak_bytes;
    const char *_Atomic site; // Of the `single` that a base heap serves. The checks set it.
};

struct hls_request {
    size_t size;
    size_t alignment; // A power of two, or 0 for malloc's.
    bool zero;
};

// Set once the checks follow pointers in shared blocks, which must then hold no old ones.
extern _Atomic bool hls_zeroes_shared_blocks;

// Set once a region may have allocated outside the heaps: with mmap, or on a thread that it starts.
HLS_EXPORT extern _Atomic bool hls_regions_take_other_memory;

// The base heap of the calling rank's private memory.
struct hls_heap *hls_private_heap(void);

// Returns NULL with errno set on failure.
void *hls_heap_allocate(struct hls_heap *base, struct hls_preference *preference,
                        struct hls_request request);

// These take a block of any heap, on any thread. A resized block stays in its heap.
void *hls_heap_resize(void *block, size_t size);
HLS_EXPORT void hls_heap_free(void *block);
HLS_EXPORT size_t hls_heap_block_size(const void *block);

// NULL, or what is asked before the program frees or resizes a shared block. If it says no, the
// block stays as it is, and resizing makes a copy. The second function frees it later, and returns
// its size.
extern bool (*hls_heap_may_free)(const char *block, bool is_resized);
size_t hls_heap_release(void *block);

// Resizes a block of any heap or of malloc, and brings it to its owner's heap for `preference`.
void *hls_heap_move(void *block, struct hls_preference *preference, size_t size);

// The heaps keep the pages of freed blocks for reuse, which can fill a small memory. This gives
// them back to the kernel.
void hls_release_freed_pages(void);

// Returns NULL for a block of the next allocator, and stops the job for an HLS variable.
struct hls_heap *hls_heap_of(const void *block);

// Whether anything has asked where the heap's blocks should be.
static inline bool hls_heap_has_kind(const struct hls_heap *heap) {
    return heap->preference != heap->base->preference || heap->preference->kind != HLS_KIND_DEFAULT;
}

// Whether the code at `caller` allocates for the C library or the site's MPI, never for the
// program.
bool hls_allocates_for_library(const void *caller);

// Makes `heap`, or NULL, current on the calling thread and its rank's OpenMP workers. Returns the
// one that was.
struct hls_heap *hls_switch_heap(struct hls_heap *heap);

// Whether OpenMP started the calling thread.
extern __thread bool hls_is_worker __attribute__((tls_model("initial-exec")));

// Called once, before any rank starts.
void hls_heaps_start(void);
void hls_workers_start(void);
void hls_find_libc_callers(void);
