// SPDX-License-Identifier: LGPL-3.0-or-later
// Short cuts for two ranks that answer each other with blocking calls. Each returns false if the
// message has to go the usual way.
#pragma once

#include "mpi-shim/p2p/message.h"
#include "runtime/transport/hotline.h"

// Of the latest MPI_Recv. It is only a hint, so the communicator may have been freed.
extern struct route latest_question __attribute__((visibility("hidden")));

// The peer of the latest answer.
extern struct partner {
    int rank;     // In the world.
    bool is_near; // It is another rank of this node, and has a processor.
    struct hls_handset handset;
} partner __attribute__((visibility("hidden")));

// Only a rank that has just asked is likely to be waiting. A stream is better off with the inbox.
static inline bool is_answer(const struct route *route) {
    return latest_question.comm == route->comm && latest_question.peer == route->peer;
}

// For a standard send that is_answer.
bool dialogue_answer(const struct route *route, const struct span *data);

// Waits a moment for the next letter, and takes it if it is the whole message.
bool dialogue_receive(const struct route *route, const struct span *room, MPI_Status *status);

bool dialogue_hang_up(void);

// Comes before any other look at the inbox. Returns whether it has delivered a message.
static inline bool end_any_dialogue(void) {
    return __builtin_expect(partner.handset.is_listening, false) && dialogue_hang_up();
}
