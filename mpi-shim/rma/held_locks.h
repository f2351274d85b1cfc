// SPDX-License-Identifier: LGPL-3.0-or-later
// The locks that a rank holds on a window, in memory that grows with their number alone.
#pragma once

#include "mpi-shim/core/hash.h"

#include <stdint.h>

enum held_lock {
    HELD_NONE,
    HELD_SHARED,
    HELD_EXCLUSIVE,
    HELD_UNCHECKED, // Under MPI_MODE_NOCHECK, which takes no lock.
    HELD_SOON,      // A thread is asking another node for it.
};

enum {
    MEMBERS_PER_RUN = 32
};

// Neighbours share an entry, so that locking every member costs a few bytes for each.
struct lock_run {
    unsigned end; // The member after its last, or 0 in an unused entry.
    uint8_t kinds[MEMBERS_PER_RUN];
};

// A hash table with linear probing, at most half full. Zeroed, it is empty.
struct held_locks {
    struct lock_run *runs;
    unsigned capacity;
    unsigned used;
};

// The entry of `member`, or the unused one where it belongs. The table must have entries.
static inline struct lock_run *lock_run_of(const struct held_locks *locks, unsigned member) {
    unsigned end = (member / MEMBERS_PER_RUN + 1) * MEMBERS_PER_RUN;
    unsigned i = first_probe(end / MEMBERS_PER_RUN, locks->capacity);
    while (locks->runs[i].end != end && locks->runs[i].end != 0)
        i = i + 1 < locks->capacity ? i + 1 : 0;
    return &locks->runs[i];
}

static inline enum held_lock lock_held_on(const struct held_locks *locks, unsigned member) {
    return locks->runs ? lock_run_of(locks, member)->kinds[member % MEMBERS_PER_RUN] : HELD_NONE;
}

void note_lock(struct held_locks *locks, unsigned member, enum held_lock kind);

// Empties the table, after calling `release` for each lock in it.
void drop_locks(struct held_locks *locks, void release(void *subject, int member), void *subject);
