// SPDX-License-Identifier: LGPL-3.0-or-later
// Keeps a sender from filling the memory with messages that are over at once for it.
//
// About once a mebibyte, such a message is preceded by a *checkpoint*, a letter that the receiver
// answers as soon as it takes it in. While too many are unanswered, the send that follows one is
// *held*. The receiver need not receive for that to end, only to be in MPI, so programs may still
// count on small sends being buffered. A sender keeps no account for each peer.
#pragma once

#include "mpi-shim/p2p/envelope.h"

enum {
    PACE_SHORTEST_INTERVAL = 1 << 19 // Bytes between checkpoints. The mean is twice that.
};

// Counts a message that goes to another node, or finds its receiver's inbox full. Returns whether
// a checkpoint is due.
bool pace_count(size_t bytes);

// Writes one, and returns whether the send that follows is to be held.
bool pace_write_checkpoint(struct envelope *letter);

// Completes that send later. No progress may be made between the two calls.
void pace_hold(struct send *send);

void pace_take_answer(const struct envelope *answer);
