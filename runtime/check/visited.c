// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/visited.h"

#include "runtime/job/memory.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    WORDS_PER_SLOT = 64,
    FIRST_CAPACITY = 16,
};

struct visited_slot {
    uintptr_t number; // Of a run of words in memory, or 0 if the slot is free.
    uint64_t words;
};

static struct visited_slot *slot_for(const struct visited *set, uintptr_t number) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    size_t i = number * golden_ratio >> __builtin_clzll(set->capacity - 1);
    while (set->slots[i].number && set->slots[i].number != number)
        i = (i + 1) & (set->capacity - 1);
    return &set->slots[i];
}

static void grow(struct visited *set) {
    struct visited old = *set;
    set->capacity = 2 * old.capacity ?: FIRST_CAPACITY;
    set->slots = hls_allocate(set->capacity, sizeof *set->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].number)
            *slot_for(set, old.slots[i].number) = old.slots[i];
    free(old.slots);
}

bool visit(struct visited *set, const void *address) {
    if (4 * set->count >= 3 * set->capacity)
        grow(set);
    uintptr_t word = (uintptr_t)address / sizeof(void *);
    struct visited_slot *slot = slot_for(set, word / WORDS_PER_SLOT);
    set->count += !slot->number;
    slot->number = word / WORDS_PER_SLOT;
    uint64_t bit = 1ull << word % WORDS_PER_SLOT;
    bool is_new = !(slot->words & bit);
    slot->words |= bit;
    return is_new;
}
