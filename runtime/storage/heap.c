// SPDX-License-Identifier: LGPL-3.0-or-later
// Each heap is a jemalloc arena that takes its pages from the HLS address space. jemalloc is linked
// privately (see module.mk) and serves nothing else. It keeps its bookkeeping outside the arena's
// pages, and no thread caches blocks, so those pages hold the program's data and nothing more.
#include "runtime/storage/heap.h"

#include "runtime/check/check.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/storage/shared.h"
#include "runtime/storage/space.h"

#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <pthread.h>
#include <sys/mman.h>

// The argument of "experimental.arenas_create_ext", which jemalloc's header leaves out.
struct arena_config {
    extent_hooks_t *hooks;
    bool metadata_uses_hooks;
};

struct heap_hooks {
    extent_hooks_t hooks;
    struct hls_heap *heap;
};

const char *malloc_conf = "narenas:1,tcache:false";

static void *allocate_extent(extent_hooks_t *hooks, void *wanted, size_t size, size_t alignment,
                             bool *zero, bool *commit, unsigned arena) {
    (void)arena;
    if (wanted)
        return NULL;
    struct hls_heap *heap = ((struct heap_hooks *)hooks)->heap;
    // Placing the pages calls malloc, which must not come back here.
    struct hls_heap *current = hls_current_heap;
    hls_current_heap = NULL;
    void *start = hls_take_space(heap->instance, heap, size, alignment);
    if (start)
        HLS_IF_CHECKING(hls_check_watch(NULL, heap->instance, start, size));
    hls_current_heap = current;
    *zero = *commit = true;
    return start;
}

// This hook and the next two return false for success.
static bool purge_extent(extent_hooks_t *hooks, void *start, size_t size, size_t offset,
                         size_t length, unsigned arena) {
    (void)hooks, (void)size, (void)arena;
    return madvise((char *)start + offset, length, MADV_DONTNEED) != 0;
}

static bool allow_split(extent_hooks_t *hooks, void *start, size_t size, size_t first_size,
                        size_t second_size, bool committed, unsigned arena) {
    (void)hooks, (void)start, (void)size, (void)first_size, (void)second_size;
    (void)committed, (void)arena;
    return false;
}

static bool allow_merge(extent_hooks_t *hooks, void *first, size_t first_size, void *second,
                        size_t second_size, bool committed, unsigned arena) {
    (void)hooks, (void)first, (void)first_size, (void)second, (void)second_size;
    (void)committed, (void)arena;
    return false;
}

static unsigned create_arena(struct hls_heap *heap) {
    struct heap_hooks *hooks = hls_allocate(1, sizeof *hooks);
    hooks->heap = heap;
    hooks->hooks = (extent_hooks_t){
        .alloc = allocate_extent,
        .purge_forced = purge_extent,
        .split = allow_split,
        .merge = allow_merge,
    };
    struct arena_config config = {.hooks = &hooks->hooks};
    unsigned arena;
    size_t size = sizeof arena;
    if (mallctl("experimental.arenas_create_ext", &arena, &size, &config, sizeof config) != 0)
        hls_stop(EXIT_FAILURE,
                 "cannot make a heap for '%s': memory is short, or 4,000 copies of variables have "
                 "one already; list the same variable first in several singles",
                 heap->name);
    return arena;
}

static int flags_for(struct hls_heap *heap) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!heap->arena) {
        // jemalloc calls the C library as it starts, and that may allocate.
        struct hls_heap *current = hls_current_heap;
        hls_current_heap = NULL;
        pthread_mutex_lock(&lock);
        if (!heap->arena)
            heap->arena = create_arena(heap);
        pthread_mutex_unlock(&lock);
        hls_current_heap = current;
    }
    return MALLOCX_ARENA(heap->arena) | MALLOCX_TCACHE_NONE;
}

// Counts `block`, which replaces `old_size` bytes, for --report. Relaxed: the sums order nothing.
static void *account(struct hls_heap *heap, void *block, size_t old_size) {
    if (!block) {
        errno = ENOMEM;
        return NULL;
    }
    HLS_IF_CHECKING(hls_check_add_block(block));
    size_t growth = hls_heap_block_size(block) - old_size;
    size_t bytes = atomic_fetch_add_explicit(&heap->bytes, growth, memory_order_relaxed) + growth;
    size_t peak = atomic_load_explicit(&heap->peak_bytes, memory_order_relaxed);
    while (bytes > peak && !atomic_compare_exchange_weak(&heap->peak_bytes, &peak, bytes)) {
    }
    return block;
}

// --check follows pointers, and must not take one to the end of a block for one to the next.
static size_t padded(size_t size) {
    return size + (size == 0 || (hls_checking && size < SIZE_MAX));
}

void *hls_heap_allocate(struct hls_heap *heap, size_t size, size_t alignment, bool zero) {
    // The C library aligns even the smallest block for any type, and programs rely on it.
    if (alignment < _Alignof(max_align_t))
        alignment = _Alignof(max_align_t);
    int flags = flags_for(heap) | MALLOCX_LG_ALIGN(__builtin_ctzl(alignment));
    return account(heap, mallocx(padded(size), flags | (zero ? MALLOCX_ZERO : 0)), 0);
}

void *hls_heap_resize(void *block, size_t size) {
    struct hls_heap *heap = hls_extent_at(block)->heap;
    size_t old_size = hls_heap_block_size(block);
    int flags = flags_for(heap) | MALLOCX_ALIGN(_Alignof(max_align_t));
    HLS_IF_CHECKING(hls_check_remove_block(block));
    void *resized = account(heap, rallocx(block, padded(size), flags), old_size);
    if (!resized)
        HLS_IF_CHECKING(hls_check_add_block(block));
    return resized;
}

void hls_heap_free(void *block) {
    int saved_errno = errno;
    struct hls_heap *heap = hls_extent_at(block)->heap;
    atomic_fetch_sub_explicit(&heap->bytes, hls_heap_block_size(block), memory_order_relaxed);
    HLS_IF_CHECKING(hls_check_remove_block(block));
    dallocx(block, MALLOCX_TCACHE_NONE);
    errno = saved_errno;
}

size_t hls_heap_block_size(const void *block) {
    if (!hls_extent_at(block)->heap)
        hls_stop(EXIT_FAILURE, "'%s' is an HLS variable, so it cannot be freed or resized",
                 hls_shared_name(block));
    return sallocx(block, 0);
}
