// SPDX-License-Identifier: LGPL-3.0-or-later
// Each heap is a jemalloc arena that takes its pages from the HLS address space. jemalloc is linked
// privately (see module.mk) and serves nothing else. It keeps its bookkeeping outside the arena's
// pages, and no thread caches blocks, so those pages hold the program's data and nothing more.
//
// That bookkeeping is one process's. Another that frees a block *returns* it to the heap, whose own
// process takes it back when it next allocates there.
#include "runtime/storage/heap.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/pages/pages.h"
#include "runtime/storage/block-map.h"
#include "runtime/storage/space.h"

#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    HUGE_BLOCK = 32 << 20 // From here on the C library too gives every block fresh pages.
};

_Static_assert(JEMALLOC_VERSION_MAJOR == 5, "HLS needs jemalloc 5");

struct heap_hooks {
    extent_hooks_t hooks;
    struct hls_heap *heap;
};

struct hls_returned_block {
    void *block;
    struct hls_returned_block *next;
};

const char *malloc_conf = "narenas:1,tcache:false";

// Stands in for secure_getenv. MALLOC_CONF is meant for the program's jemalloc, and could break
// ours.
char *hls_jemalloc_setting(const char *name) {
    (void)name;
    return NULL;
}

HLS_COMMON _Atomic bool hls_zeroes_shared_blocks;
_Atomic bool hls_regions_take_other_memory;
bool (*hls_heap_may_free)(const char *block, bool is_resized);

// Guards the making of arenas and siblings.
HLS_DEFINE_COMMON_LOCK(lock);
static struct hls_heap *private_heaps;

// Ranks that have the same processors share one, so that arenas do not run out.
void hls_heaps_start(void) {
    int count = hls_instance_count(HLS_SCOPE_HWTHREAD);
    private_heaps = hls_allocate(count, sizeof *private_heaps);
    struct hls_instance *instances = hls_allocate(count, sizeof *instances);
    for (int index = 0; index < hls_job->node_size; index++) {
        const struct hls_instance *thread = hls_instance_around(index, HLS_SCOPE_HWTHREAD);
        struct hls_heap *heap = &private_heaps[thread->number];
        instances[thread->number] =
            (struct hls_instance){HLS_SCOPE_NODE, HLS_PRIVATE, 1, thread->members};
        *heap = (struct hls_heap){
            .instance = &instances[thread->number], .base = heap, .process = hls_segment.process};
    }
}

struct hls_heap *hls_private_heap(void) {
    return &private_heaps[hls_instance_of(MAX(hls_current_index(), 0), HLS_SCOPE_HWTHREAD)];
}

static bool is_shared(const struct hls_heap *heap) {
    return heap->instance->number != HLS_PRIVATE;
}

static bool is_ours(const struct hls_heap *heap) {
    return heap->process == hls_segment.process;
}

static bool is_common(const void *block) {
    return hls_range_holds(hls_segment.common, block);
}

static struct hls_object describe(struct hls_heap *heap, enum hls_object_type type, void *start,
                                  size_t size) {
    return (struct hls_object){
        start, size, heap->instance, heap->preference, type, .name = heap->name, .heap = heap};
}

// An arena asks the same hook for room for its books. Only that request is for whole huge pages
// that are zeroed and usable at once.
static bool is_for_books(size_t alignment, bool zero, bool commit) {
    return alignment > (size_t)getpagesize() && zero && commit;
}

static void *map_books(size_t size, size_t alignment) {
    char *start = hls_reserve_pages(size + alignment);
    if (!start || !hls_commit_pages(start, size + alignment))
        return NULL;
    return start + (-(uintptr_t)start & (alignment - 1));
}

static void *allocate_extent(extent_hooks_t *hooks, void *wanted, size_t size, size_t alignment,
                             bool *zero, bool *commit, unsigned arena) {
    (void)arena;
    if (wanted)
        return NULL;
    if (is_for_books(alignment, *zero, *commit))
        return map_books(size, alignment);
    struct hls_heap *heap = ((struct heap_hooks *)hooks)->heap;
    HLS_OWN_BLOCKS; // hwloc allocates, and must not come back into jemalloc.
    struct hls_object extent = describe(heap, HLS_EXTENT, NULL, size);
    extent.start = hls_take_space(extent, alignment);
    if (!extent.start || (is_shared(heap) && !hls_map_extent(extent.start, size)))
        return NULL;
    hls_direct_pages(extent);
    *zero = *commit = true;
    return extent.start;
}

// This hook and the next two return false for success.
static bool purge_extent(extent_hooks_t *hooks, void *start, size_t size, size_t offset,
                         size_t length, unsigned arena) {
    (void)hooks, (void)size, (void)arena;
    return !hls_zero_pages((char *)start + offset, length);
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
    struct heap_hooks *hooks = heap->hooks = hls_allocate(1, sizeof *hooks);
    hooks->heap = heap;
    hooks->hooks = (extent_hooks_t){
        .alloc = allocate_extent,
        .purge_forced = purge_extent,
        .split = allow_split,
        .merge = allow_merge,
    };
    extent_hooks_t *table = &hooks->hooks;
    unsigned arena;
    size_t size = sizeof arena;
    if (mallctl("arenas.create", &arena, &size, &table, sizeof(void *)) != 0)
        hls_stop(
            EXIT_FAILURE,
            "cannot make a heap for '%s': memory is short, or there are 4,000 already; list the "
            "same variable first in several singles, or give fewer lines ranges or 'bind'",
            heap->preference->name);
    return arena;
}

static int flags_for(struct hls_heap *heap) {
    if (!heap->arena) {
        // jemalloc calls the C library as it starts, and that may allocate.
        HLS_OWN_BLOCKS;
        pthread_mutex_lock(&lock);
        if (!heap->arena)
            heap->arena = create_arena(heap);
        pthread_mutex_unlock(&lock);
    }
    bool zeroes = hls_zeroes_shared_blocks && is_shared(heap);
    return MALLOCX_ARENA(heap->arena) | MALLOCX_TCACHE_NONE | (zeroes ? MALLOCX_ZERO : 0);
}

// Whether it is not enough that a block comes from pages of the right kind.
static bool needs_work(const struct hls_preference *preference) {
    return preference->parts || hls_binds(preference);
}

// A block remembers its preference only by its heap, so a preference that needs work has a heap to
// itself.
static bool serves(const struct hls_heap *heap, const struct hls_preference *preference) {
    return heap->preference == preference ||
           (heap->preference && heap->preference->kind == preference->kind &&
            !needs_work(preference) && !needs_work(heap->preference));
}

static struct hls_heap *heap_for(struct hls_heap *base, struct hls_preference *preference) {
    struct hls_heap *heap = base;
    for (; !serves(heap, preference) || !is_ours(heap); heap = heap->sibling) {
        if (heap->sibling)
            continue;
        pthread_mutex_lock(&lock);
        if (!heap->sibling) {
            struct hls_heap *sibling = hls_allocate_common(1, sizeof *sibling);
            *sibling = (struct hls_heap){base->name, base->instance, preference, base,
                                         .process = hls_segment.process};
            heap->sibling = sibling;
        }
        pthread_mutex_unlock(&lock);
    }
    return heap;
}

// Relaxed: the sums order nothing.
static void add_block(struct hls_heap *heap, struct hls_preference *preference, void *block,
                      size_t size) {
    if (hls_follows_blocks) {
        struct hls_object object = describe(heap, HLS_BLOCK, block, size);
        object.preference = preference;
        object.slack = sallocx(block, 0) - size;
        hls_register(object);
    }
    if (!is_shared(heap))
        return;
    struct hls_heap *base = heap->base;
    size_t growth = hls_map_block((struct hls_mapped_block){
        block, size, atomic_load_explicit(&base->site, memory_order_relaxed)});
    size_t bytes = atomic_fetch_add_explicit(&base->bytes, growth, memory_order_relaxed) + growth;
    size_t peak = atomic_load_explicit(&base->peak_bytes, memory_order_relaxed);
    while (bytes > peak && !atomic_compare_exchange_weak(&base->peak_bytes, &peak, bytes)) {
    }
}

struct removal {
    struct hls_preference *preference;
    size_t size; // Of a shared block.
};

static struct removal remove_block(struct hls_heap *heap, void *block, bool is_resized) {
    struct removal removal = {heap->preference, is_shared(heap) ? hls_unmap_block(block) : 0};
    if (removal.size > 0)
        atomic_fetch_sub_explicit(&heap->base->bytes, removal.size, memory_order_relaxed);
    if (hls_follows_blocks)
        removal.preference =
            hls_unregister(describe(heap, HLS_BLOCK, block, 0), is_resized) ?: heap->preference;
    return removal;
}

static bool may_free(const void *block, bool is_resized) {
    return !hls_heap_may_free || !hls_is_shared(block) || hls_heap_may_free(block, is_resized);
}

// With a byte between blocks, --check never takes a pointer to the end of one for one to the next.
static size_t padded(size_t size) {
    return size + (size == 0 || (hls_checks == HLS_CHECKS_EXACT && size < SIZE_MAX));
}

static bool do_work(struct hls_heap *heap, void *block, size_t size) {
    struct hls_object piece = describe(heap, HLS_BLOCK, block, size ?: 1);
    if (!heap->preference->parts)
        return hls_claim_pages(piece);
    hls_grant(piece);
    return true;
}

void hls_release_freed_pages(void) {
    char command[32];
    snprintf(command, sizeof command, "arena.%d.purge", MALLCTL_ARENAS_ALL);
    HLS_OWN_BLOCKS;
    mallctl(command, NULL, NULL, NULL, 0);
}

static void *lack_memory(void) {
    errno = ENOMEM;
    return NULL;
}

static void return_block(struct hls_heap *heap, void *block, size_t size) {
    if (hls_block_owns_pages(size))
        hls_zero_pages(block, size);
    struct hls_returned_block *entry = hls_allocate_common(1, sizeof *entry);
    *entry = (struct hls_returned_block){block, heap->returned};
    while (!atomic_compare_exchange_weak(&heap->returned, &entry->next, entry)) {
    }
}

static void take_back_returned(struct hls_heap *heap) {
    for (struct hls_returned_block *entry = atomic_exchange(&heap->returned, NULL), *next; entry;
         entry = next) {
        next = entry->next;
        dallocx(entry->block, MALLOCX_TCACHE_NONE);
        free(entry);
    }
}

static void *take_block(struct hls_heap *heap, struct hls_request request) {
    if (heap->returned)
        take_back_returned(heap);
    // The C library aligns even the smallest block for any type, and programs rely on it.
    size_t alignment = heap->preference->parts ? (size_t)getpagesize() : _Alignof(max_align_t);
    int flags =
        flags_for(heap) | MALLOCX_LG_ALIGN(__builtin_ctzl(MAX(alignment, request.alignment)));
    if (request.size >= HUGE_BLOCK && hls_heap_has_kind(heap) && hls_can_move_pages())
        hls_release_freed_pages();
    char *block = mallocx(padded(request.size), flags | (request.zero ? MALLOCX_ZERO : 0));
    if (!block || !needs_work(heap->preference) || do_work(heap, block, request.size))
        return block ?: lack_memory();
    // The pages that it did get are scarce, so they go back at once.
    hls_zero_pages(block, request.size);
    dallocx(block, MALLOCX_TCACHE_NONE);
    return lack_memory();
}

void *hls_heap_allocate(struct hls_heap *base, struct hls_preference *preference,
                        struct hls_request request) {
    if (base == HLS_COMMON_HEAP)
        return hls_segment.allocate(MAX(request.size, request.alignment));
    struct hls_heap *heap = heap_for(base, preference);
    void *block = take_block(heap, request);
    if (block)
        add_block(heap, preference, block, request.size);
    return block;
}

// rallocx would give up the old block before it is known that the new one can be bound.
static void *resize_with_work(struct hls_heap *heap, void *block, size_t size, size_t room) {
    if (padded(size) <= room && size >= room / 2)
        return do_work(heap, block, size) ? block : NULL;
    void *resized = take_block(heap, (struct hls_request){.size = size});
    if (resized) {
        memcpy(resized, block, MIN(size, room));
        dallocx(block, MALLOCX_TCACHE_NONE);
    }
    return resized;
}

static void *copy_block(struct hls_heap *heap, const void *block, size_t size) {
    struct hls_mapped_block old;
    size_t room =
        hls_block_holding(block, &old) && old.start == block ? hls_heap_block_size(block) : 0;
    void *copy =
        hls_heap_allocate(heap->base, heap->preference, (struct hls_request){.size = size});
    return copy ? memcpy(copy, block, MIN(size, room)) : NULL;
}

void *hls_heap_resize(void *block, size_t size) {
    if (is_common(block))
        return hls_resize_common(block, size, 1);
    struct hls_heap *heap = hls_heap_of(block);
    if (!may_free(block, true))
        return copy_block(heap, block, size);
    if (!is_ours(heap)) {
        void *copy = copy_block(heap, block, size);
        if (copy)
            hls_heap_release(block);
        return copy;
    }
    size_t room = sallocx(block, 0);
    struct removal removal = remove_block(heap, block, true);
    struct hls_preference *preference = removal.preference;
    int flags = flags_for(heap) | MALLOCX_ALIGN(_Alignof(max_align_t));
    void *resized = needs_work(preference) ? resize_with_work(heap, block, size, room)
                                           : rallocx(block, padded(size), flags);
    add_block(heap, preference, resized ?: block, resized ? size : removal.size ?: room);
    return resized ?: lack_memory();
}

void *hls_heap_move(void *block, struct hls_preference *preference, size_t size) {
    struct hls_heap *heap = hls_heap_of(block);
    if (heap && serves(heap, preference))
        return hls_heap_resize(block, size);
    void *moved = hls_heap_allocate(heap ? heap->base : hls_private_heap(), preference,
                                    (struct hls_request){.size = size});
    if (moved) {
        memcpy(moved, block, MIN(size, malloc_usable_size(block)));
        free(block);
    }
    return moved;
}

struct hls_heap *hls_heap_of(const void *block) {
    if ((uintptr_t)block - hls_whole_range.start >= hls_whole_range.size)
        return NULL;
    struct hls_heap *heap = hls_extent_at(block)->heap;
    if (!heap)
        hls_stop(EXIT_FAILURE, "'%s' is an HLS variable, so it cannot be freed or resized",
                 hls_shared_name(block));
    return heap;
}

size_t hls_heap_release(void *block) {
    struct hls_heap *heap = hls_heap_of(block);
    size_t size = remove_block(heap, block, false).size;
    if (is_ours(heap))
        dallocx(block, MALLOCX_TCACHE_NONE);
    else
        return_block(heap, block, size);
    return size;
}

void hls_heap_free(void *block) {
    int saved_errno = errno;
    if (is_common(block))
        hls_segment.release(block);
    else if (may_free(block, false))
        hls_heap_release(block);
    errno = saved_errno;
}

size_t hls_heap_block_size(const void *block) {
    if (is_common(block))
        return hls_segment.size_of(block);
    hls_heap_of(block);
    struct hls_mapped_block mapped;
    if (hls_range_holds(hls_segment.data, block) && hls_block_holding(block, &mapped))
        return mapped.size; // No other process knows of more.
    return sallocx(block, 0);
}
