// SPDX-License-Identifier: LGPL-3.0-or-later
// What the rest of the shim sees of a communicator's collective state. Its *team* is all the ranks
// that take part in its collectives: for an intercommunicator, both groups, in an order that all
// agree on. A *member* is a position in the team.
#pragma once

#include "mpi-shim/object/comm.h"

static inline int team_size(MPI_Comm comm) {
    return comm->size + (comm_is_inter(comm) ? comm->peers->size : 0);
}

static inline int team_first_local(MPI_Comm comm) {
    return comm->peers->first < comm->group->first ? comm->peers->size : 0;
}

static inline int team_first_peer(MPI_Comm comm) {
    return comm->group->first < comm->peers->first ? comm->size : 0;
}

static inline int team_member(MPI_Comm comm) {
    return team_first_local(comm) + comm->rank;
}

int members_on_node(MPI_Comm comm);

// Gives every member the bytes of member 0. Without a request, it waits.
void team_broadcast(MPI_Comm comm, void *data, size_t bytes, MPI_Request *request);

// Called when a communicator is destroyed, whether or not it has a team yet.
void team_leave(MPI_Comm comm);
