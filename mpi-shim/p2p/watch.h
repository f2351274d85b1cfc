// SPDX-License-Identifier: LGPL-3.0-or-later
// Parks a request until a message has come for which it could post no receive, not knowing its
// size.
#pragma once

#include "mpi-shim/p2p/queue_table.h"
#include "mpi-shim/request/request.h"

struct watch {
    struct queued queued;
    MPI_Request request; // NULL unless it is parked.
};

// For an `advance`, which must then return false. The key's source must be MPI_ANY_SOURCE. Does
// nothing if such a message is there already.
void watch_begin(struct watch *watch, struct match_key key, MPI_Request request);

// Has the request polled again, if it is parked.
void watch_end(struct watch *watch);

// For a message that found no receive.
void watch_notify(struct match_key message);
