// SPDX-License-Identifier: LGPL-3.0-or-later
// A team that spans nodes has no board. Its members on each node form a *local* team, which has
// one, and the nodes talk by messages.
#pragma once

#include "mpi-shim/collective/collective.h"

#include <pthread.h>

// Where the members are. Those on a node share one map. A node's *position* counts only the nodes
// that have members, in the order of their first ones.
struct node_map {
    pthread_mutex_t lock;
    int count;
    int own;
    bool is_in_order; // Each node's members are consecutive.
    int *members;     // By position, and then ascending.
    int *starts;      // In `members`, of each position and of the end.
    int *positions;   // Of each node of the job.
    int storage[];
};

struct spread {
    const struct node_map *map;
    // The ranks of `whole` are the members, even of an intercommunicator's team.
    struct ompi_communicator_t whole;
    struct ompi_communicator_t local;
    struct plan *plan;
};

// Like team_join and team_leave.
struct team *spread_join(MPI_Comm comm);
void spread_leave(MPI_Comm comm);

int position_of_member(const struct spread *spread, int member);

// For a member that has sent a message of another collective, of that kind.
_Noreturn void stop_for_remote_mismatch(const struct collective *collective, int member,
                                        enum kind kind);

// The algorithm of every collective on such a team.
bool advance_across_nodes(struct collective *collective);
