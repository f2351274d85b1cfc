// SPDX-License-Identifier: LGPL-3.0-or-later
// The members of a group that is no arithmetic progression. Ranks of a node whose groups are equal
// share one roster, which they find by its contents.
#pragma once

#include <pthread.h>
#include <stdint.h>

// Members are recited rather than stored, so that no rank needs room for them.
struct listener {
    void (*hear)(struct listener *listener, int world_rank);
    int count; // Of those heard before.
};

static inline void recite(struct listener *listener, int world_rank) {
    listener->hear(listener, world_rank);
    listener->count++;
}

// Recites the same members in the same order at every call, and never waits.
typedef void reciter(const void *subject, struct listener *listener);

struct roster {
    pthread_mutex_t lock;
    uint64_t key;
    int size;
    int repeated; // A world rank that is listed twice, or MPI_UNDEFINED.
    int *index;   // A hash table of ranks, counted from 1. NULL if the world ranks ascend.
    int world_ranks[];
};

struct roster *roster_share(reciter *members, const void *subject);
void roster_release(const struct roster *roster);

// Or MPI_UNDEFINED.
int roster_rank_of(const struct roster *roster, int world_rank);
