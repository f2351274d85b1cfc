// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/object/roster.h"

#include "mpi-shim/core/hash.h"
#include "mpi-shim/core/object.h"
#include "runtime/transport/keyed-memory.h"

#include <stdlib.h>

enum {
    SLOTS_PER_MEMBER = 2
};

struct reading {
    struct listener listener;
    uint32_t hash;
    int previous;
    bool needs_index;
    struct roster *roster;
    bool differs;
};

// FNV-1a, a rank at a time.
static void survey_member(struct listener *listener, int world_rank) {
    struct reading *reading = (struct reading *)listener;
    reading->hash = (reading->hash ^ (uint32_t)world_rank) * 16777619;
    reading->needs_index |= world_rank <= reading->previous;
    reading->previous = world_rank;
}

// The slot of `world_rank`, or the empty one where it belongs.
static int *slot_of(const struct roster *roster, int world_rank) {
    uint32_t slots = (uint32_t)roster->size * SLOTS_PER_MEMBER;
    uint32_t i = first_probe(world_rank, slots);
    while (roster->index[i] && roster->world_ranks[roster->index[i] - 1] != world_rank)
        i = i + 1 < slots ? i + 1 : 0;
    return &roster->index[i];
}

static void write_down(struct listener *listener, int world_rank) {
    struct roster *roster = ((struct reading *)listener)->roster;
    roster->world_ranks[listener->count] = world_rank;
    if (!roster->index)
        return;
    int *slot = slot_of(roster, world_rank);
    if (*slot)
        roster->repeated = world_rank;
    *slot = listener->count + 1;
}

static void check_off(struct listener *listener, int world_rank) {
    struct reading *reading = (struct reading *)listener;
    reading->differs |= reading->roster->world_ranks[listener->count] != world_rank;
}

struct roster *roster_share(reciter *members, const void *subject) {
    struct reading survey = {{survey_member, 0}, .hash = 2166136261, .previous = -1};
    members(subject, &survey.listener);
    int size = survey.listener.count;
    size_t numbers = (size_t)size * (1 + survey.needs_index * SLOTS_PER_MEMBER);
    // Other members may have the same hash, and then the next key is tried. A key fixes the size.
    for (uint32_t hash = survey.hash << 1 | survey.needs_index;; hash += 2) {
        uint64_t key = HLS_CONTENT_KEY | (uint64_t)size << 32 | hash;
        struct roster *roster = hls_keyed_memory_join(key, sizeof *roster + numbers * sizeof(int));
        pthread_mutex_lock(&roster->lock); // Zeroed memory is an unlocked one in glibc.
        bool is_new = roster->size == 0;
        if (is_new) {
            roster->key = key;
            roster->size = size;
            roster->repeated = MPI_UNDEFINED;
            roster->index = survey.needs_index ? roster->world_ranks + size : NULL;
            members(subject, &(struct reading){{write_down, 0}, .roster = roster}.listener);
        }
        pthread_mutex_unlock(&roster->lock);
        struct reading check = {{check_off, 0}, .roster = roster};
        if (!is_new)
            members(subject, &check.listener);
        if (!check.differs)
            return roster;
        roster_release(roster);
    }
}

void roster_release(const struct roster *roster) {
    hls_keyed_memory_release(roster->key);
}

static int compare_ranks(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

int roster_rank_of(const struct roster *roster, int world_rank) {
    if (roster->index) {
        int slot = *slot_of(roster, world_rank);
        return slot ? slot - 1 : MPI_UNDEFINED;
    }
    const int *member =
        bsearch(&world_rank, roster->world_ranks, roster->size, sizeof *member, compare_ranks);
    return member ? (int)(member - roster->world_ranks) : MPI_UNDEFINED;
}
