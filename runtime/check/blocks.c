// SPDX-License-Identifier: LGPL-3.0-or-later
// Not all that a `single` allocates is meant to be shared: a library may set itself up in one, or
// the rank may keep the only pointer. So a block is watched only if a variable that is not
// `concurrent` leads to it. That is found out as a garbage collector would, and only once a rank
// writes a block outside `single`.
#include "runtime/check/blocks.h"

#include "runtime/check/areas.h"
#include "runtime/check/check.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/registry/shared.h"
#include "runtime/storage/heap.h"
#include "runtime/sync/region.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct block {
    const char *start;
    size_t size;
    const char *site;
    const char *root; // The name of a variable that leads to it, or NULL.
    bool judged;      // `root` is known.
    bool exempt;
    unsigned search; // The latest that came by.
    struct block *next_to_scan;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks;
static unsigned search;

// Blocks that overlap are equal, so a byte finds the block that holds it.
static int compare(const void *left, const void *right) {
    const struct block *a = left;
    const struct block *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct block *block_at(const char *address) {
    struct block **found = tfind(&(struct block){address, .size = 1}, &blocks, compare);
    return found ? *found : NULL;
}

void hls_check_add_block(void *start) {
    int index = hls_current_index();
    struct block *block = hls_allocate(1, sizeof *block);
    block->start = start;
    block->size = hls_heap_block_size(start);
    block->site = index == HLS_NO_INDEX ? NULL : hls_region_site(index);
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    bool inserted = tsearch(block, &blocks, compare);
    pthread_mutex_unlock(&lock);
    if (!inserted)
        hls_stop(EXIT_FAILURE, "out of memory for the heap blocks that --check follows");
}

void hls_check_remove_block(void *start) {
    pthread_mutex_lock(&lock);
    struct block *block = block_at(start);
    if (block)
        tdelete(block, &blocks, compare);
    if (block && block->exempt)
        set_exempt(block->start, block->size, false);
    pthread_mutex_unlock(&lock);
    free(block);
}

// Adds the blocks that these bytes point into to the list. Ranks may be writing meanwhile.
__attribute__((no_sanitize("thread"))) static void scan(const char *start, size_t size,
                                                        struct block **to_scan) {
    const char *const *words = (const char *const *)start;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        struct block *block = hls_is_shared(words[i]) ? block_at(words[i]) : NULL;
        if (block && block->search != search) {
            block->search = search;
            block->next_to_scan = *to_scan;
            *to_scan = block;
        }
    }
}

// A region of another instance may still be linking up its blocks.
static void judge_if_finished(const void *node, VISIT visit, int depth) {
    (void)visit, (void)depth;
    struct block *block = *(struct block *const *)node;
    if (!block->judged)
        block->judged = !hls_region_site(area_in(block->start, 1)->instance->members[0]);
}

static void judge_blocks(void) {
    search++;
    for (const struct area *area = areas; area; area = area->next) {
        struct block *to_scan = NULL;
        if (area->name)
            scan(area->start, area->end - area->start, &to_scan);
        while (to_scan) {
            struct block *block = to_scan;
            to_scan = block->next_to_scan;
            block->root = area->name;
            block->judged = true;
            scan(block->start, block->size, &to_scan);
        }
    }
    twalk(blocks, judge_if_finished);
}

bool find_watched_block(const char *address, struct target *target) {
    pthread_mutex_lock(&lock);
    struct block *block = block_at(address);
    if (block && !block->judged) {
        judge_blocks();
        block->judged = true;
    }
    bool watched = block && block->root;
    if (watched) {
        *target = (struct target){block->root, true, block->site};
    } else if (block) {
        block->exempt = true;
        set_exempt(block->start, block->size, true);
    }
    pthread_mutex_unlock(&lock);
    return watched;
}
