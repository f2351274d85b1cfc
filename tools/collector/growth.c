// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/growth.h"

#include "runtime/job/job.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/pages.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    // A fall must be of so many bytes, and of this part of all. That doubles as moments add up.
    LEAST_FALL = 256 << 10,
    FALLS_IN_ALL = 128,
    MOMENTS_AT_ONE_RATE = 128,
    LEAST_ASKED = 4 * HLS_PAGE_SIZE, // A smaller block is taken to be in memory.
    STRETCH = 2 << 20,
    MOST_STRETCHES = 256, // Of a block, that the kernel is asked about.
};

static size_t absent_bytes(struct page_window *window, uintptr_t start, uintptr_t end) {
    size_t absent = 0;
    for (uintptr_t address = start; address < end; address += HLS_PAGE_SIZE)
        if (state_of_page(window, address, end) != PAGE_OWN)
            absent += MIN(end - address, HLS_PAGE_SIZE);
    return absent;
}

static void count_absent(const struct block *block, void *window) {
    if (block->is_resident || block->size < LEAST_ASKED)
        return;
    size_t stride = howmany(block->size, (size_t)MOST_STRETCHES * STRETCH), absent = 0;
    uintptr_t end = block->start + block->size;
    for (uintptr_t start = block->start; start < end; start += stride * STRETCH)
        absent += MIN(stride * absent_bytes(window, start, MIN(start + STRETCH, end)), end - start);
    block->object->absent += absent;
    ((struct block *)block)->is_resident = absent == 0;
}

static void log_growth(const struct ledger *ledger, struct object *object) {
    size_t resident = object->bytes - object->absent;
    struct raw_growth growth = {object->key, (int64_t)(resident - object->resident_at_moment),
                                ledger->rank, ledger->moments};
    object->absent = 0;
    object->bytes_at_moment = object->bytes;
    if (labs(growth.bytes) < RAW_UNIT)
        return;
    object->resident_at_moment = resident;
    append_entry(RAW_GROWTH, &growth, sizeof growth, NULL);
}

void take_moment(struct ledger *ledger, long collective) {
    add_globals(ledger);
    struct raw_moment moment = {ledger->rank, ++ledger->moments, collective};
    append_entry(RAW_MOMENT, &moment, sizeof moment, NULL);
    visit_live_blocks(ledger, count_absent, &(struct page_window){0});
    for (struct object *object = ledger->objects; object; object = object->next)
        log_growth(ledger, object);
    ledger->height = ledger->bytes;
    ledger->risen = 0;
}

// If no object has grown since the latest moment, that has seen a greater height, unless the block
// was untouched then.
void measure_before_fall(struct ledger *ledger, const struct block *block) {
    size_t fall = ledger->height - ledger->bytes + block->size;
    if (fall < LEAST_FALL || !is_comparing(ledger))
        return;
    size_t least = MAX(ledger->height / FALLS_IN_ALL, (size_t)LEAST_FALL)
                   << MIN(ledger->moments / MOMENTS_AT_ONE_RATE, 16);
    bool may_have_filled = block->size >= least && !block->is_resident &&
                           !(block->object->entry && block->object->entry->is_temporary);
    if ((fall >= least && ledger->risen >= least) || may_have_filled)
        take_moment(ledger, collectives_begun(ledger->index) + 1);
}
