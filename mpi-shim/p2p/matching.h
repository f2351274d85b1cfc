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

// Whether there is no receive and no message.
bool matching_is_idle(void);

void posted_add(struct posted *receive);
void posted_remove(struct posted *receive);

// Removes and returns the oldest receive that accepts the message, or returns NULL.
struct posted *posted_take(struct match_key message);

void unexpected_add(struct unexpected *message);
void unexpected_remove(struct unexpected *message);

// The oldest message that the receive accepts, or NULL.
struct unexpected *unexpected_find(struct match_key receive);

// The message whose key under BY_NAME is `name`, or NULL.
struct unexpected *unexpected_named(struct match_key name);
