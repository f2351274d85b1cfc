// SPDX-License-Identifier: LGPL-3.0-or-later
// The memory that the helper may merge: whole pages, private, anonymous and writable.
//
// The helper takes no lock, since the program would wait for ever if it died with one. It reads the
// table while that changes, which is good enough to nominate chunks, and merges only while the
// program is stopped with no thread between begin_change and end_change.
#pragma once

#include "runtime/share/protocol.h"

#include <stddef.h>

enum {
    SMALLEST_REGION = 256 << 10,
    REGION_SLOTS = 1 << 16, // Slot 0 is not used.
};

struct region {
    _Atomic uint64_t number; // 0 while there is nothing to merge. The remainder is the slot.
    uintptr_t start;
    size_t size;
    enum region_kind kind;
    int next_free;
    void *allocation; // For a heap block, what its allocator returned.
};

extern struct region regions[REGION_SLOTS];
extern _Atomic int slots_in_use;
extern _Atomic uint64_t region_changes;
extern _Atomic int changes_in_progress;
extern _Atomic bool has_lacked_slots;

// These nest, and surround all that changes the table or the mappings.
void begin_change(void);
void end_change(void);
bool is_in_change(void);

// Returns the slot, or 0 if there is none.
int add_region(enum region_kind kind, uintptr_t start, size_t size, void *allocation);
void remove_region(int slot);

// Takes these pages out of all regions, and returns whether any had them. A heap block leaves as a
// whole, but keeps its slot.
bool exclude_pages(uintptr_t start, uintptr_t end);
