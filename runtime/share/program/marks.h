// SPDX-License-Identifier: LGPL-3.0-or-later
// What is known of each page, by its address. No call takes a lock, so they serve in signal
// handlers, in a forked child, and after the helper has died at any instruction.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A page that maps the pool has MERGED, its PROT_ bits, and its protection key. Others have 0.
typedef uint8_t mark;
enum {
    PROTECTION_BITS = 7,
    MERGED = 8,
    KEY_SHIFT = 4,
};

mark mark_of(uintptr_t page);

// Returns false if there is no memory for it. Taking marks away always works.
bool set_marks(uintptr_t start, uintptr_t end, mark value);

// Merged pages that are adjacent and have the same mark.
struct run {
    uintptr_t start, end;
    mark mark;
};

// Finds the first one between run->end and `end`.
bool next_merged_run(struct run *run, uintptr_t end);

static inline bool has_merged_pages(uintptr_t start, uintptr_t end) {
    return next_merged_run(&(struct run){.end = start}, end);
}

// The slot in `regions` of the heap block that starts at this page, or 0.
int block_slot_at(uintptr_t page);
bool set_block_slot(uintptr_t page, int slot);

// For the helper alone: how many heap blocks it takes each page to be in.
void count_watched_block(uintptr_t start, uintptr_t end, int change);
bool is_in_watched_block(uintptr_t page);
