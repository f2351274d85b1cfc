// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/rma/held_locks.h"

#include "runtime/job/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool has_locks(const struct lock_run *run) {
    return memcmp(run->kinds, (uint8_t[MEMBERS_PER_RUN]){0}, sizeof run->kinds) != 0;
}

// Leaves out the entries whose locks have all been released.
static void rebuild(struct held_locks *locks) {
    struct held_locks old = *locks;
    locks->used = 0;
    for (unsigned i = 0; i < old.capacity; i++)
        locks->used += has_locks(&old.runs[i]);
    locks->capacity = 3 * locks->used + 8;
    locks->runs = hls_allocate(locks->capacity, sizeof *locks->runs);
    for (unsigned i = 0; i < old.capacity; i++)
        if (has_locks(&old.runs[i]))
            *lock_run_of(locks, old.runs[i].end - 1) = old.runs[i];
    free(old.runs);
}

void note_lock(struct held_locks *locks, unsigned member, enum held_lock kind) {
    if (2 * locks->used >= locks->capacity)
        rebuild(locks);
    struct lock_run *run = lock_run_of(locks, member);
    locks->used += run->end == 0;
    run->end = (member / MEMBERS_PER_RUN + 1) * MEMBERS_PER_RUN;
    run->kinds[member % MEMBERS_PER_RUN] = kind;
}

void drop_locks(struct held_locks *locks, void release(void *subject, int member), void *subject) {
    for (unsigned i = 0; i < locks->capacity; i++)
        for (unsigned offset = 0; offset < MEMBERS_PER_RUN; offset++)
            if (locks->runs[i].kinds[offset])
                release(subject, (int)(locks->runs[i].end - MEMBERS_PER_RUN + offset));
    free(locks->runs);
    *locks = (struct held_locks){0};
}
