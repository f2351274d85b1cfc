// SPDX-License-Identifier: LGPL-3.0-or-later
// Charges last-level misses to objects.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/owners.h"
#include "tools/collector/samples.h"
#include "tools/collector/streams.h"

#include <string.h>
#include <sys/param.h>

static _Atomic int *region_depths;
static _Atomic bool has_region;

void start_misses(void) {
    region_depths = hls_allocate(hls_job->node_size, sizeof *region_depths);
}

static void add_miss(struct raw_misses *misses, bool is_store) {
    *(is_store ? &misses->stores : &misses->loads) += node->sets_per_sample;
}

static void double_slices(struct raw_slice_misses *entry) {
    struct raw_misses wider[RAW_SLICES] = {0};
    for (int i = 0; i < RAW_SLICES; i++) {
        wider[i / 2].loads += entry->slices[i].loads;
        wider[i / 2].stores += entry->slices[i].stores;
    }
    memcpy(entry->slices, wider, sizeof wider);
    entry->shift++;
}

static struct raw_misses *slice_at(const struct block *block, uintptr_t address) {
    struct object *object = block->object;
    if (!object->slices) {
        struct raw_slice_misses empty = {.key = object->key, .shift = slice_shift(block->size)};
        object->slices = append_entry(RAW_SLICE_MISSES, &empty, sizeof empty, NULL);
    }
    struct raw_slice_misses *entry = object->slices;
    entry->largest_block = MAX(entry->largest_block, block->size);
    while ((block->size - 1) >> entry->shift >= RAW_SLICES)
        double_slices(entry);
    return &entry->slices[(address - block->start) >> entry->shift];
}

static void charge(struct ledger *ledger, uintptr_t address, bool is_store, uintptr_t code) {
    const struct block *block = find_block(ledger, address);
    struct object *object;
    if (block) {
        object = block->object;
        if (block->size >= LEAST_SLICED || object->slices)
            add_miss(slice_at(block, address), is_store);
    } else {
        const struct site *function = site_of_local(address);
        object = function ? object_for(ledger, RAW_STACK, function, NULL)
                          : object_for(ledger, RAW_OTHER, &(struct site){0}, NULL);
    }
    struct raw_object *entry = entry_of(ledger, object);
    add_miss(&entry->misses, is_store);
    if (continues_stream(address))
        entry->streamed_misses += node->sets_per_sample;
    if (node->is_probed && !is_store)
        sample_miss(entry->key, code, address);
}

static bool is_counting(void) {
    return !has_region || region_depths[hls_current_index()] > 0;
}

void count_miss(uintptr_t address, bool is_store, uintptr_t code) {
    if (!is_counting() || !enter())
        return;
    struct ledger *ledger = ledger_for(address);
    pthread_mutex_lock(&ledger->lock);
    if (is_counting()) // The first region may have begun meanwhile.
        charge(ledger, address, is_store, code);
    pthread_mutex_unlock(&ledger->lock);
    leave();
}

// Only now is it known that the program marks regions.
static void forget_misses(void) {
    has_region = node->has_region = true;
    for (int index = 0; index <= hls_job->node_size; index++) {
        struct ledger *ledger = ledger_at(index);
        pthread_mutex_lock(&ledger->lock);
        for (struct object *object = ledger->objects; object; object = object->next) {
            if (object->entry) {
                object->entry->misses = (struct raw_misses){0};
                object->entry->streamed_misses = 0;
            }
            if (object->slices)
                memset(object->slices->slices, 0, sizeof object->slices->slices);
        }
        pthread_mutex_unlock(&ledger->lock);
    }
}

void start_region(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!enter())
        return;
    pthread_once(&once, forget_misses);
    region_depths[hls_current_index()]++;
    leave();
}

void stop_region(void) {
    int index = hls_current_index();
    if (index != HLS_NO_INDEX && region_depths[index] > 0)
        region_depths[index]--;
}
