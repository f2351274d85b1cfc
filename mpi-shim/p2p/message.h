// SPDX-License-Identifier: LGPL-3.0-or-later
// Messages for the rest of the shim: unchecked, and in any of a communicator's contexts. Peers
// are ranks of comm->peers, or MPI_PROC_NULL.
#pragma once

#include "mpi-shim/datatype/span.h"
#include "mpi-shim/object/comm.h"

#include <limits.h>

#define TAG_UPPER_BOUND INT_MAX

struct route {
    MPI_Comm comm;
    enum context_offset context;
    int peer;
    int tag;
};

// The caller holds the span's datatype until the request is complete, and then destroys it.
MPI_Request message_start_send(struct route route, struct span data);
MPI_Request message_start_receive(struct route route, struct span data);

int message_send(struct route route, struct span data);
int message_receive(struct route route, struct span data, MPI_Status *status);

// Whether a receive would match at once. It makes no progress.
bool message_has_come(struct route route, MPI_Status *status);

// Returns whether the message has gone. See protocol_offer_fleetingly.
bool message_offer_fleetingly(const struct route *route, const struct span *data);
