// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/blocks.h"

#include "runtime/job/job.h"
#include "tools/collector/growth.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/shadow.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum fate {
    IS_FREED,
    IS_MOVED // Its contents live on, or can no longer be read.
};

block_observer *block_begins, *block_ends;

static bool is_ignored(const struct object *object, size_t size) {
    return size < LARGE_BLOCK && object->entry->is_temporary && !request.cache && !request.latency;
}

static void add_to_heap(struct ledger *ledger, struct site *site, uintptr_t start, size_t size,
                        size_t defined) {
    bool can_remember = ledger->index != HLS_NO_INDEX && size < LARGE_BLOCK;
    struct object *object =
        can_remember && site->object ? site->object : heap_object_for(ledger, site, size);
    if (can_remember)
        site->object = object;
    if (is_ignored(object, size))
        return;
    if (add_small_block(ledger, object, start, size)) {
        clear_block(ledger, &(struct block){start, size, .object = object}, defined);
        return;
    }
    struct block *block = add_block(ledger, object, start, size);
    mark_block(ledger, block);
    clear_block(ledger, block, defined);
    if (block_begins)
        block_begins(ledger, block, site);
}

// The slow halves of `adopt` and `give_up` are apart, so that the fast ones need no large frame.
__attribute__((noinline)) static void *follow(void *start, size_t size, size_t defined,
                                              const uintptr_t *return_slot, struct site *site) {
    if (!start || size == 0 || !enter())
        return start;
    site = site ?: site_of_call(return_slot);
    if (site->key) {
        struct ledger *ledger = ledger_for((uintptr_t)start);
        pthread_mutex_lock(&ledger->lock);
        add_to_heap(ledger, site, (uintptr_t)start, size, defined);
        pthread_mutex_unlock(&ledger->lock);
    }
    leave();
    return start;
}

// Most calls of a program that allocates much are for temporaries, and end here.
void *adopt(void *start, size_t size, size_t defined, const uintptr_t *return_slot) {
    struct site *site = recent_site_of_call(return_slot);
    if (site && (!site->key || (site->object && is_ignored(site->object, size))))
        return start;
    return follow(start, size, defined, return_slot, site);
}

// `block` may be a copy, or a part of one. An array that grows by realloc is no temporary.
static void take_leave(struct ledger *ledger, const struct block *block, enum fate fate) {
    measure_before_fall(ledger, block);
    if (fate == IS_FREED) {
        compare_before_free(ledger, block);
        block->object->freed_bytes += block->size;
    }
}

static void end_block(struct ledger *ledger, struct block *block, const struct site *site) {
    if (block_ends)
        block_ends(ledger, block, site);
    end_in_shadow(ledger, block->start);
    release_block(ledger, block);
}

static void remove_from_heap(struct ledger *ledger, uintptr_t start, enum fate fate,
                             const struct site *site) {
    struct block small, *block;
    if (find_small_block(ledger, start, &small) && small.is_live && small.start == start) {
        take_leave(ledger, &small, fate);
        end_in_shadow(ledger, start);
        discount_block(ledger, small.object, small.size);
    } else if ((block = block_at(ledger, start)) && block->is_live && block->start == start) {
        take_leave(ledger, block, fate);
        end_block(ledger, block, site);
    }
}

__attribute__((noinline)) static void stop_following(uintptr_t start, enum fate fate) {
    if (!enter())
        return;
    struct ledger *ledger = ledger_for(start);
    struct site site;
    if (request.writes)
        site = site_in_program();
    pthread_mutex_lock(&ledger->lock);
    remove_from_heap(ledger, start, fate, request.writes ? &site : NULL);
    pthread_mutex_unlock(&ledger->lock);
    leave();
}

static inline void give_up(uintptr_t start, enum fate fate) {
    if (start && (may_have_block(start) || hls_is_shared((void *)start)))
        stop_following(start, fate);
}

void disown(const void *start) {
    give_up((uintptr_t)start, IS_FREED);
}

// The ledger's size would be too few: the program may have used the slack, or a library under
// --share-lib may have resized the block unseen.
size_t disown_for_resize(void *start, size_t size) {
    give_up((uintptr_t)start, size > 0 ? IS_MOVED : IS_FREED);
    return start ? malloc_usable_size(start) : 0;
}

// What remains of a mapping keeps its place among the object's blocks.
static void keep_part(struct ledger *ledger, const struct block *whole, struct span part) {
    if (part.start >= part.end)
        return;
    struct block *block = add_block(ledger, whole->object, part.start, part.end - part.start);
    block->object->allocations--;
    block->ordinal = whole->ordinal;
    block->is_of_file = whole->is_of_file;
    if (block_begins)
        block_begins(ledger, block, NULL);
}

static void cut_block(struct ledger *ledger, struct block *block, struct span pages, enum fate fate,
                      const struct site *site) {
    struct block whole = *block, lost = *block;
    uintptr_t end = whole.start + whole.size;
    lost.start = MAX(whole.start, pages.start);
    lost.size = MIN(end, pages.end) - lost.start;
    take_leave(ledger, &lost, is_mapping(&whole) ? fate : IS_MOVED);
    end_block(ledger, block, site);
    if (is_mapping(&whole)) {
        keep_part(ledger, &whole, (struct span){whole.start, pages.start});
        keep_part(ledger, &whole, (struct span){pages.end, end});
    }
}

// Returns the flags that a mapping among them was made with, or 0.
static int give_up_pages(const void *start, size_t size, enum fate fate) {
    struct span pages = {(uintptr_t)start, (uintptr_t)start + roundup(size, HLS_PAGE_SIZE)};
    if (pages.start % HLS_PAGE_SIZE != 0 || pages.end <= pages.start || !enter())
        return 0;
    int flags = 0;
    struct site site = request.writes ? site_in_program() : (struct site){0};
    struct ledger *ledger = ledger_for(pages.start);
    pthread_mutex_lock(&ledger->lock);
    for (struct block *block; (block = live_block_in(ledger, pages));) {
        if (is_mapping(block))
            flags = MAP_PRIVATE | (block->is_of_file ? 0 : MAP_ANONYMOUS);
        cut_block(ledger, block, pages, fate, &site);
    }
    pthread_mutex_unlock(&ledger->lock);
    leave();
    return flags;
}

void disown_pages(const void *start, size_t size) {
    give_up_pages(start, size, IS_FREED);
}

void lose_pages(const void *start, size_t size) {
    give_up_pages(start, size, IS_MOVED);
}

// One that is larger than the memory is a reserve of addresses, and would take long to search.
static bool is_data(size_t size, int protection, int flags) {
    return protection == (PROT_READ | PROT_WRITE) && (flags & MAP_TYPE) == MAP_PRIVATE &&
           !(flags & (MAP_STACK | MAP_GROWSDOWN)) &&
           size / HLS_PAGE_SIZE <= (size_t)sysconf(_SC_PHYS_PAGES);
}

void *adopt_mapping(void *start, size_t size, int protection, int flags,
                    const uintptr_t *return_slot) {
    if (start == MAP_FAILED || !is_data(size, protection, flags) || !enter())
        return start;
    const struct site *site = site_of_call(return_slot);
    if (site->key) {
        struct ledger *ledger = ledger_for((uintptr_t)start);
        pthread_mutex_lock(&ledger->lock);
        struct object *object = heap_object_for(ledger, site, MAX(size, (size_t)LARGE_BLOCK));
        object->entry->is_mapping = true;
        struct block *block = add_block(ledger, object, (uintptr_t)start, size);
        block->is_of_file = !(flags & MAP_ANONYMOUS);
        if (block_begins)
            block_begins(ledger, block, site);
        pthread_mutex_unlock(&ledger->lock);
    }
    leave();
    return start;
}

void *follow_remap(remapper *remap, void *start, size_t size, size_t new_size, int flags,
                   void *target, const uintptr_t *return_slot) {
    int mapping_flags = give_up_pages(start, size, IS_MOVED);
    if (flags & MREMAP_FIXED)
        disown_pages(target, new_size);
    return adopt_mapping(remap(start, size, new_size, flags, target), new_size,
                         PROT_READ | PROT_WRITE, mapping_flags, return_slot);
}
