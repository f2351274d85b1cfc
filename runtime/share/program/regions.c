// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/regions.h"

#include "runtime/share/kernel.h"
#include "runtime/share/program/lead.h"
#include "runtime/share/program/next.h"
#include "runtime/share/program/process.h"

#include <linux/futex.h>

enum {
    LEAD = 4 << 20 // How much the regions may grow between two waits for the helper.
};

enum lock_state {
    OPEN,
    TAKEN,
    AWAITED
};

struct region regions[REGION_SLOTS];
_Atomic int slots_in_use = 1;
_Atomic uint64_t region_changes;
_Atomic int changes_in_progress;
_Atomic bool has_lacked_slots;

static int first_free;
static size_t listed_bytes, height;
static _Atomic int lock;
static THREAD_LOCAL int depth;
static THREAD_LOCAL bool has_reached_height;
static THREAD_LOCAL volatile bool holds_lock;

void begin_change(void) {
    changes_in_progress++;
    depth++;
}

void end_change(void) {
    depth--;
    changes_in_progress--;
    if (depth == 0 && has_reached_height) {
        has_reached_height = false;
        wait_for_helper();
    }
}

bool is_in_change(void) {
    return depth > 0;
}

// It fails where waiting could be for ever: in a signal handler that has interrupted the holder,
// and in a forked child. The table is then no longer true.
static bool take_lock(void) {
    if (holds_lock) {
        give_up(IS_BYPASSED, "a signal handler changed mappings");
        return false;
    }
    holds_lock = true;
    if (atomic_compare_exchange_strong(&lock, &(int){OPEN}, TAKEN))
        return true;
    if (is_forked_child()) {
        holds_lock = false;
        return false;
    }
    while (atomic_exchange(&lock, AWAITED) != OPEN)
        kernel(SYS_futex, &lock, FUTEX_WAIT_PRIVATE, AWAITED);
    return true;
}

static void release_lock(void) {
    if (atomic_exchange(&lock, OPEN) == AWAITED)
        kernel(SYS_futex, &lock, FUTEX_WAKE_PRIVATE, 1);
    holds_lock = false;
}

static int fill_slot(enum region_kind kind, uintptr_t start, size_t size, void *allocation) {
    if (!first_free && slots_in_use == REGION_SLOTS) {
        has_lacked_slots = true;
        return 0;
    }
    int slot = first_free ?: slots_in_use++;
    struct region *region = &regions[slot];
    first_free = region->next_free;
    region->next_free = 0;
    region->start = start;
    region->size = size;
    region->kind = kind;
    region->allocation = allocation;
    region->number = (region_changes + 1) * REGION_SLOTS + slot;
    region_changes++;
    listed_bytes += size;
    if (listed_bytes >= height + LEAD) {
        height = listed_bytes;
        has_reached_height = true;
    }
    return slot;
}

static void empty_slot(int slot) {
    regions[slot].number = 0;
    listed_bytes -= regions[slot].size;
    regions[slot].next_free = first_free;
    first_free = slot;
    region_changes++;
}

int add_region(enum region_kind kind, uintptr_t start, size_t size, void *allocation) {
    if (!take_lock())
        return 0;
    int slot = fill_slot(kind, start, size, allocation);
    release_lock();
    note_region(size);
    return slot;
}

void remove_region(int slot) {
    if (!take_lock())
        return;
    empty_slot(slot);
    release_lock();
}

static void cut_region(int slot, uintptr_t start, uintptr_t end) {
    enum region_kind kind = regions[slot].kind;
    uintptr_t first = regions[slot].start;
    uintptr_t last = first + regions[slot].size;
    if (kind == HEAP_BLOCK) {
        regions[slot].number = 0;
        region_changes++;
        return;
    }
    empty_slot(slot);
    if (first + SMALLEST_REGION <= start)
        fill_slot(kind, first, start - first, NULL);
    if (end < last && last - end >= SMALLEST_REGION)
        fill_slot(kind, end, last - end, NULL);
}

bool exclude_pages(uintptr_t start, uintptr_t end) {
    if (start >= end || !take_lock())
        return false;
    bool has_found = false;
    for (int slot = 1; slot < slots_in_use; slot++) {
        const struct region *region = &regions[slot];
        if (region->start < end && start < region->start + region->size && region->number) {
            cut_region(slot, start, end);
            has_found = true;
        }
    }
    release_lock();
    return has_found;
}
