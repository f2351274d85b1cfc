// SPDX-License-Identifier: LGPL-3.0-or-later
// Not all that a `single` allocates is meant to be shared: a library may set itself up in one, or
// the rank may keep the only pointer. So a block is watched only if a variable that is not
// `concurrent` leads to it. That is found out as a garbage collector would, and only once a rank
// writes a block outside `single`.
#include "runtime/check/blocks.h"

#include "runtime/check/areas.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/sync/region.h"

#include <stdlib.h>

// The note of a block of a shared heap. All here is under the registry's lock.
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

static unsigned search;

static struct block *block_at(const char *address) {
    const struct hls_object *object = hls_object_holding(address);
    return object ? object->note : NULL;
}

void note_block(struct hls_object *object) {
    int index = hls_current_index();
    struct block *block = hls_allocate(1, sizeof *block);
    object->note = block;
    block->start = object->start;
    block->size = object->size + object->slack;
    block->site = index == HLS_NO_INDEX ? NULL : hls_region_site(index);
}

void forget_block(struct hls_object *object, bool is_resized) {
    (void)is_resized;
    struct block *block = object->note;
    if (block->exempt)
        set_exempt(block->start, block->size, false);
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
static void judge_if_finished(struct hls_object *object) {
    struct block *block = object->type == HLS_BLOCK ? object->note : NULL;
    if (block && !block->judged)
        block->judged = !hls_region_site(object->instance->members[0]);
}

static void judge_blocks(void) {
    search++;
    for (struct area *area = NULL; (area = next_area(area));) {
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
    hls_visit_objects(judge_if_finished);
}

bool find_watched_block(const char *address, struct target *target) {
    hls_lock_registry();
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
    hls_unlock_registry();
    return watched;
}
