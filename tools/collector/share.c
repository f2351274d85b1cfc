// SPDX-License-Identifier: LGPL-3.0-or-later
// Ranks never wait for each other here. Each writes digests of its own objects as it enters a
// collective of all ranks, and hlsprof compares those of the same number afterwards.
//
// Three things bound the cost. The checks thin out as the run goes on. A check reads only a sample
// of a large object unless the run so far has been long enough to hide more. And an object that is
// allocated over and over is given up. What decides the verdict is always read whole: the last
// contents of each block, before it is freed or at MPI_Finalize.
#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/registry/shared.h"
#include "tools/collector/growth.h"
#include "tools/collector/inventory.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/shadow.h"
#include "tools/collector/watch.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    CHECKED_AT_FIRST = 8,
    // What a rank may read whole at checks: so much at once, and so much per second of its own
    // processor time.
    FREE_BYTES = 8 << 20,
    BYTES_PER_SECOND = 128 << 20,
    BYTES_PER_BLOCK = 4096, // Following the pointers to a block takes as long as reading this much.
    LARGEST_POINTER = 256,  // A global that is no more than a pointer or an array's descriptor.
    LARGEST_CLEARED_BLINDLY = 16 * HLS_PAGE_SIZE,
};

struct progress {
    HLS_APART _Atomic long collectives;
    _Atomic long next_check;
    size_t bytes_read;
    bool has_ended;
};

struct check {
    struct reading reading;
    int phase;
};

static struct progress *progresses;

void start_sharing(void) {
    start_pages();
    progresses = hls_allocate_apart(hls_job->node_size, sizeof *progresses);
}

static bool is_compared(const struct object *object) {
    if (object->symbol)
        return object->symbol->is_writable;
    return !object->entry->is_temporary && !object->entry->is_shared;
}

bool is_comparing(const struct ledger *ledger) {
    return request.share && ledger->index != HLS_NO_INDEX && !progresses[ledger->index].has_ended;
}

static inline bool is_wanted(const struct ledger *ledger, const struct block *block) {
    return is_comparing(ledger) && is_compared(block->object);
}

static void digest_live_block(const struct block *block, void *context) {
    const struct check *check = context;
    if (!is_compared(block->object))
        return;
    if (check->phase == RAW_LAST_PHASE)
        take_inventory(&check->reading, block, &block->object->live);
    else
        digest_block(&check->reading, block, &block->object->live, NULL, NULL);
}

static bool can_afford_whole(const struct ledger *ledger) {
    size_t bytes = 0;
    for (const struct object *object = ledger->objects; object; object = object->next)
        if (is_compared(object))
            bytes += object->bytes + object->blocks * BYTES_PER_BLOCK;
    double seconds = hls_seconds(CLOCK_THREAD_CPUTIME_ID);
    struct progress *progress = &progresses[ledger->index];
    if ((double)(progress->bytes_read + bytes) > FREE_BYTES + seconds * BYTES_PER_SECOND)
        return false;
    progress->bytes_read += bytes;
    return true;
}

static void write_digests(struct ledger *ledger, const struct check *check) {
    for (struct object *object = ledger->objects; object; object = object->next) {
        struct raw_digest digest = {object->key, ledger->rank, check->phase,
                                    check->reading.is_whole, object->freed};
        add_contents(&digest.contents, &object->live);
        // The blocks that a growing array has left behind were never there all at once.
        digest.contents.bytes = MAX(object->freed.bytes, object->live.bytes);
        object->live = (struct raw_contents){0};
        if (object->entry &&
            (object->entry->size >= RAW_UNIT || object->entry->is_holder ||
             object->entry->has_writes) &&
            is_compared(object))
            append_entry(RAW_DIGEST, &digest, sizeof digest, NULL);
    }
}

static void check_rank(int index, int number, const char *call, struct raw_stack stack) {
    struct ledger *ledger = ledger_at(index);
    pthread_mutex_lock(&ledger->lock);
    if (!progresses[index].has_ended) {
        take_moment(ledger, number);
        close_all(ledger);
        bool is_last = progresses[index].has_ended = number == RAW_LAST_PHASE;
        struct check check = {{.ledger = ledger,
                               .is_whole = is_last || can_afford_whole(ledger),
                               .pages = &(struct page_window){0}},
                              number};
        visit_live_blocks(ledger, digest_live_block, &check);
        visit_small_blocks(ledger, SAMPLED_START, check.reading.is_whole ? 1 : SAMPLE_PERIOD,
                           digest_live_block, &check);
        write_digests(ledger, &check);
        struct raw_phase phase = {.rank = ledger->rank, .number = number, .stack = stack};
        snprintf(phase.call, sizeof phase.call, "%s", call);
        append_entry(RAW_PHASE, &phase, sizeof phase, NULL);
    }
    pthread_mutex_unlock(&ledger->lock);
}

void compare_at_collective(const char *call) {
    int index = hls_current_index();
    struct progress *progress = &progresses[index];
    long number = ++progress->collectives;
    if (strcmp(call, "MPI_Finalize") == 0)
        number = RAW_LAST_PHASE;
    else if (number < progress->next_check || number >= RAW_LAST_PHASE)
        return;
    progress->next_check = number + (number < CHECKED_AT_FIRST ? 1 : number / 2);
    if (enter()) {
        check_rank(index, (int)number, call, site_in_program().stack);
        leave();
    }
}

long collectives_begun(int index) {
    return progresses[index].collectives;
}

void compare_at_exit(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        check_rank(index, RAW_LAST_PHASE, "exit", (struct raw_stack){0});
}

void clear_block(const struct ledger *ledger, const struct block *block, size_t from) {
    if (!is_wanted(ledger, block) || from >= block->size)
        return;
    // The slack too, since realloc may make it part of the block.
    uintptr_t start = block->start + from;
    uintptr_t end = block->start + usable_size(block);
    if (end - start <= LARGEST_CLEARED_BLINDLY) {
        memset((void *)start, 0, end - start);
        return;
    }
    struct page_window pages = {0};
    for (uintptr_t stop; start < end; start = stop) {
        stop = MIN(start / HLS_PAGE_SIZE * HLS_PAGE_SIZE + HLS_PAGE_SIZE, end);
        if (state_of_page(&pages, start, end) != PAGE_ABSENT)
            memset((void *)start, 0, stop - start);
    }
}

// An object may come and go between two checks, so this is the last chance to see who holds it.
static void find_holders(const struct reading *reading) {
    const struct ledger *ledger = reading->ledger;
    for (int i = 0; i < ledger->image_count; i++) {
        const struct image *image = &ledger->images[i];
        for (size_t k = 0; k < image->module->symbol_count; k++) {
            const struct symbol *symbol = &image->module->symbols[k];
            const struct block *block = symbol->is_writable && symbol->size <= LARGEST_POINTER
                                            ? block_at(ledger, image->start + symbol->offset)
                                            : NULL;
            if (block)
                digest_block(reading, block, &(struct raw_contents){0}, NULL, NULL);
        }
    }
}

void compare_before_free(struct ledger *ledger, const struct block *block) {
    if (!is_wanted(ledger, block))
        return;
    struct page_window pages;
    pages.count = 0;
    struct reading reading = {ledger, .is_whole = true, .is_surely_allocated = true, &pages};
    struct object *object = block->object;
    if (object->freed_bytes == 0 && object->bytes >= RAW_UNIT && !object->is_held_by_global) {
        add_globals(ledger);
        find_holders(&reading);
    }
    if (block->size <= LARGEST_SHORT && object->entry->has_unlisted_blocks && !is_mapping(block))
        digest_short_block(&reading, block, &object->freed);
    else
        take_inventory(&reading, block, &object->freed);
}
