// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/marks.h"

#include "runtime/share/kernel.h"

#include <stdatomic.h>
#include <sys/param.h>

enum {
    LEAF_SIZE = 1 << 28,
    LEAF_PAGES = LEAF_SIZE / PAGE,
    LEAVES = (1L << HLS_ADDRESS_BITS) / LEAF_SIZE,
    BRANCH_LEAVES = 1 << 10,
};

struct leaf {
    bool has_marks;
    mark marks[LEAF_PAGES];
    uint16_t block_slots[LEAF_PAGES];
    uint8_t watched_blocks[LEAF_PAGES];
};

static _Atomic(void *) branches[LEAVES / BRANCH_LEAVES];

// The entry publishes nothing but zeros, so no order is needed.
static void *follow(_Atomic(void *) *entry, size_t size, bool may_make) {
    void *found = atomic_load_explicit(entry, memory_order_relaxed);
    if (found || !may_make)
        return found;
    void *made = map_zeros(size);
    if (!made || atomic_compare_exchange_strong(entry, &found, made))
        return made;
    kernel(SYS_munmap, made, size);
    return found;
}

static struct leaf *leaf_of(uintptr_t address, bool may_make) {
    size_t number = address / LEAF_SIZE;
    if (number >= LEAVES)
        return NULL;
    _Atomic(void *) *branch =
        follow(&branches[number / BRANCH_LEAVES], BRANCH_LEAVES * sizeof(void *), may_make);
    return branch ? follow(&branch[number % BRANCH_LEAVES], sizeof(struct leaf), may_make) : NULL;
}

static size_t index_of(uintptr_t address) {
    return address % LEAF_SIZE / PAGE;
}

mark mark_of(uintptr_t page) {
    const struct leaf *leaf = leaf_of(page, false);
    return leaf ? leaf->marks[index_of(page)] : 0;
}

bool set_marks(uintptr_t start, uintptr_t end, mark value) {
    for (struct run run = {.end = start}; !value && next_merged_run(&run, end);)
        for (uintptr_t page = run.start; page < run.end; page += PAGE)
            leaf_of(page, false)->marks[index_of(page)] = 0;
    for (uintptr_t page = start; value && page < end; page += PAGE) {
        struct leaf *leaf = leaf_of(page, true);
        if (!leaf)
            return false;
        leaf->has_marks = true;
        leaf->marks[index_of(page)] = value;
    }
    return true;
}

static uintptr_t first_merged_page(uintptr_t page, uintptr_t end) {
    while (page < end) {
        const struct leaf *leaf = leaf_of(page, false);
        uintptr_t leaf_end = MIN(round_up(page + 1, LEAF_SIZE), end);
        for (; leaf && leaf->has_marks && page < leaf_end; page += PAGE)
            if (leaf->marks[index_of(page)])
                return page;
        page = leaf_end;
    }
    return end;
}

bool next_merged_run(struct run *run, uintptr_t end) {
    end = MIN(end, (uintptr_t)LEAVES * LEAF_SIZE);
    run->start = first_merged_page(run->end, end);
    if (run->start >= end)
        return false;
    run->mark = mark_of(run->start);
    run->end = run->start + PAGE;
    while (run->end < end && mark_of(run->end) == run->mark)
        run->end += PAGE;
    return true;
}

int block_slot_at(uintptr_t page) {
    const struct leaf *leaf = leaf_of(page, false);
    return leaf ? leaf->block_slots[index_of(page)] : 0;
}

bool set_block_slot(uintptr_t page, int slot) {
    struct leaf *leaf = leaf_of(page, true);
    if (leaf)
        leaf->block_slots[index_of(page)] = (uint16_t)slot;
    return leaf;
}

void count_watched_block(uintptr_t start, uintptr_t end, int change) {
    for (uintptr_t page = start; page < end; page += PAGE) {
        struct leaf *leaf = leaf_of(page, true);
        if (leaf)
            leaf->watched_blocks[index_of(page)] += change;
    }
}

bool is_in_watched_block(uintptr_t page) {
    const struct leaf *leaf = leaf_of(page, false);
    return leaf && leaf->watched_blocks[index_of(page)] > 0;
}
