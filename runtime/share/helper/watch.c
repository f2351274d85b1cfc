// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/watch.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/pace.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"
#include "runtime/share/program/marks.h"
#include "runtime/share/program/next.h"
#include "runtime/share/program/regions.h"

#include <string.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

struct watch *watches;
int watch_count;

size_t chunk_size(const struct watch *watch, size_t index) {
    return index * CHUNK_SIZE < watch->size ? MIN(watch->size - index * CHUNK_SIZE, CHUNK_SIZE) : 0;
}

void release_chunk(struct watch *watch, size_t index) {
    struct chunk *chunk = chunk_at(watch, index);
    if (chunk->extent == NO_EXTENT)
        return;
    count_use(chunk->extent, -(int32_t)chunk_size(watch, index));
    note_loss((int64_t)chunk_size(watch, index));
    chunk->extent = NO_EXTENT;
}

// The blocks of any allocator but glibc's lie in a mapping that is watched too. Its chunks start
// elsewhere, so merging those as well would put the same bytes in the pool twice.
static void claim_pages(const struct watch *watch, int change) {
    if (watch->region && watch->kind == HEAP_BLOCK && !next_allocator.is_glibc)
        count_watched_block(watch->start, watch->start + watch->size, change);
}

static bool is_claimed(const struct watch *watch, uintptr_t start, size_t size) {
    return watch->kind != HEAP_BLOCK &&
           (is_in_watched_block(start) || is_in_watched_block(start + size - PAGE));
}

static void drop(struct watch *watch) {
    claim_pages(watch, -1);
    for (size_t index = 0; index < watch->span_count * SPAN_CHUNKS; index++) {
        release_chunk(watch, index);
        withdraw(chunk_at(watch, index)->fingerprint);
    }
    if (watch->span_count > 1)
        kernel(SYS_munmap, watch->spans, watch->span_count * sizeof *watch->spans);
    watch->region = 0;
    watch->span_count = 0;
}

// A mapping can be far larger than anything that it will hold.
static size_t largest_watch(void) {
    static struct sysinfo system;
    if (!system.totalram)
        kernel(SYS_sysinfo, &system);
    return system.totalram * system.mem_unit & -SPAN_SIZE;
}

static void adopt(struct watch *watch, const struct region *region, uint64_t number) {
    *watch = (struct watch){
        .start = region->start, .size = MIN(region->size, largest_watch()), .kind = region->kind};
    atomic_thread_fence(memory_order_acquire); // So that the number is read after the rest.
    size_t count = round_up(watch->size, SPAN_SIZE) / SPAN_SIZE;
    if (region->number != number)
        return;
    watch->spans = count > 1 ? map_zeros(count * sizeof *watch->spans) : &watch->only_span;
    watch->span_count = watch->spans ? count : 0;
    watch->region = number;
    claim_pages(watch, 1);
}

void follow_regions(void) {
    static uint64_t seen_changes;
    if (seen_changes == region_changes)
        return;
    seen_changes = region_changes;
    watches = watches ?: map_zeros(REGION_SLOTS * sizeof *watches);
    watch_count = watches ? slots_in_use : 0;
    for (int slot = 1; slot < watch_count; slot++) {
        uint64_t number = regions[slot].number;
        if (watches[slot].region == number)
            continue;
        drop(&watches[slot]);
        if (number)
            adopt(&watches[slot], &regions[slot], number);
    }
}

struct watch *watch_of(struct place place) {
    int slot = (int)(place.region % REGION_SLOTS);
    return regions[slot].number == place.region && watches[slot].region == place.region
               ? &watches[slot]
               : NULL;
}

void hasten_span(struct watch *watch, size_t index) {
    if (index >= watch->span_count)
        return;
    watch->spans[index].due = watch->due = 0;
    watch->spans[index].wait = 0;
}

// Returns how many of its pages are private.
static int judge_chunk(struct watch *watch, size_t index, const uint64_t *entries) {
    struct chunk *chunk = chunk_at(watch, index);
    uintptr_t start = watch->start + index * CHUNK_SIZE;
    int pages = (int)(chunk_size(watch, index) / PAGE), own = 0, merged = 0;
    for (int page = 0; page < pages; page++) {
        own += is_private_page(entries[page]);
        merged += mark_of(start + page * PAGE) != 0;
    }
    chunk->is_full = own == pages || (merged == pages && 4 * own >= pages);
    chunk->is_rewritten = merged > 0 && own == pages;
    if (chunk->extent != NO_EXTENT && (merged < pages || chunk->is_full)) {
        release_chunk(watch, index);
        chunk->strikes += chunk->strikes < UINT8_MAX;
        chunk->since = helper.now;
        watch->spans[index / SPAN_CHUNKS].is_wanted = false;
    }
    chunk->is_full &= !is_claimed(watch, start, chunk_size(watch, index));
    chunk->is_rewritten &= chunk->is_full;
    return own;
}

bool count_pages(struct watch *watch, size_t index) {
    uint64_t entries[SPAN_SIZE / PAGE];
    begin_spending();
    size_t offset = index * SPAN_SIZE;
    size_t size = MIN(watch->size - offset, SPAN_SIZE);
    if (!read_pagemap(helper.pagemap, watch->start + offset, size, entries))
        return false;
    int pages = 0;
    for (size_t i = 0; i * CHUNK_SIZE < size; i++)
        pages += judge_chunk(watch, index * SPAN_CHUNKS + i, entries + i * CHUNK_SIZE / PAGE);
    int more = pages - watch->spans[index].private_pages;
    watch->spans[index].private_pages = pages;
    note_found_pages((int64_t)MAX(more, 0) * PAGE);
    return more > 0;
}
