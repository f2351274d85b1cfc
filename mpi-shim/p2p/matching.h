// SPDX-License-Identifier: LGPL-3.0-or-later
// Pairs messages with receives by MPI's rules, in constant time however many are pending. It
// knows only keys, not how a message travelled.
//
// A receive follows one of four *patterns*, according to its wildcards. An arriving message looks
// up its key under each pattern in use and takes the oldest receive found. A message that finds
// none is filed under each pattern that receives have asked for.
#pragma once

#include "mpi-shim/core/mpi.h"
#include "mpi-shim/p2p/queue_table.h"

enum {
    MATCH_PATTERNS = 4,
    BY_NAME = MATCH_PATTERNS, // Like a further pattern, but the caller sets the key.
};

struct posted {
    struct queued queued; // Its key may hold MPI_ANY_SOURCE and MPI_ANY_TAG.
    uint64_t order;
};

enum {
    UNFILED = 0 // As the order of a receive.
};

struct unexpected {
    struct match_key key;
    struct link arrivals;
    struct queued by_pattern[MATCH_PATTERNS + 1];
};

static inline bool match_accepts(struct match_key receive, struct match_key message) {
    return receive.context == message.context &&
           (receive.source == message.source || receive.source == MPI_ANY_SOURCE) &&
           (receive.tag == message.tag || receive.tag == MPI_ANY_TAG);
}

// What the inlined functions below need.
extern struct matching {
    // Messages mostly come in the order of their receives, which then never enter the table. Those
    // in the list are younger than all in the table.
    struct link unfiled_receives;
    struct queue_table posted_table;
    struct link arrivals;
} matching __attribute__((visibility("hidden")));

// Whether there is no receive and no message.
static inline bool matching_is_idle(void) {
    return list_is_empty(&matching.arrivals) && list_is_empty(&matching.unfiled_receives) &&
           matching.posted_table.queue_count == 0;
}

static inline void posted_add(struct posted *receive) {
    receive->order = UNFILED;
    list_insert_before(&matching.unfiled_receives, &receive->queued.same_key);
}

// The oldest receive, as long as messages have come in the order of their receives. Else NULL.
static inline struct posted *posted_next(void) {
    if (matching.posted_table.queue_count > 0 || list_is_empty(&matching.unfiled_receives))
        return NULL;
    return CONTAINER_OF(matching.unfiled_receives.next, struct posted, queued.same_key);
}

static inline void posted_remove_next(void) {
    list_remove(matching.unfiled_receives.next);
}

void posted_remove(struct posted *receive);

// Removes and returns the oldest receive that accepts the message, or returns NULL.
struct posted *posted_take(struct match_key message);

void unexpected_add(struct unexpected *message);
void unexpected_remove(struct unexpected *message);

struct unexpected *unexpected_search(struct match_key receive); // There must be a message.

// The oldest message that the receive accepts, or NULL.
static inline struct unexpected *unexpected_find(struct match_key receive) {
    return list_is_empty(&matching.arrivals) ? NULL : unexpected_search(receive);
}

// The message whose key under BY_NAME is `name`, or NULL.
struct unexpected *unexpected_named(struct match_key name);
