// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/communicator/roster.h"

#include "mpi-shim/core/object.h"
#include "runtime/transport/commons.h"

#include <stdlib.h>

struct roster_entry {
    int world_rank;
    int place;
};

struct reading {
    struct listener listener;
    uint32_t hash;
    struct roster *roster;
    bool differs;
};

// FNV-1a, a rank at a time.
static void add_to_hash(struct listener *listener, int world_rank) {
    struct reading *reading = (struct reading *)listener;
    reading->hash = (reading->hash ^ (uint32_t)world_rank) * 16777619;
}

static void write_down(struct listener *listener, int world_rank) {
    struct roster *roster = ((struct reading *)listener)->roster;
    roster->world_ranks[listener->count] = world_rank;
    roster->by_world_rank[listener->count] = (struct roster_entry){world_rank, listener->count};
}

static void check_off(struct listener *listener, int world_rank) {
    struct reading *reading = (struct reading *)listener;
    reading->differs |= reading->roster->world_ranks[listener->count] != world_rank;
}

static int compare_entries(const void *left, const void *right) {
    return ((const struct roster_entry *)left)->world_rank -
           ((const struct roster_entry *)right)->world_rank;
}

static void fill(struct roster *roster, reciter *members, const void *subject) {
    struct roster_entry *entries = (struct roster_entry *)(roster->world_ranks + roster->size);
    roster->by_world_rank = entries;
    members(subject, &(struct reading){{write_down, 0}, .roster = roster}.listener);
    qsort(entries, roster->size, sizeof *entries, compare_entries);
    roster->repeated = MPI_UNDEFINED;
    for (int i = 1; i < roster->size; i++)
        if (entries[i].world_rank == entries[i - 1].world_rank)
            roster->repeated = entries[i].world_rank;
}

struct roster *roster_share(reciter *members, const void *subject) {
    struct reading survey = {{add_to_hash, 0}, .hash = 2166136261};
    members(subject, &survey.listener);
    int size = survey.listener.count;
    // Other members may have the same hash, and then the next key is tried.
    for (uint32_t hash = survey.hash;; hash++) {
        uint64_t key = HLS_CONTENT_KEY | (uint64_t)size << 32 | hash;
        struct roster *roster = hls_commons_join(
            key, sizeof *roster + size * (sizeof(int) + sizeof(struct roster_entry)));
        pthread_mutex_lock(&roster->lock); // Zeroed memory is an unlocked one in glibc.
        bool is_new = roster->size == 0;
        if (is_new) {
            roster->key = key;
            roster->size = size;
            fill(roster, members, subject);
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
    hls_commons_release(roster->key);
}

int roster_place_of(const struct roster *roster, int world_rank) {
    const struct roster_entry *entry =
        bsearch(&(struct roster_entry){.world_rank = world_rank}, roster->by_world_rank,
                roster->size, sizeof *entry, compare_entries);
    return entry ? entry->place : MPI_UNDEFINED;
}
