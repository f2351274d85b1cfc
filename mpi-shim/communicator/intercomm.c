// SPDX-License-Identifier: LGPL-3.0-or-later
// Joining two groups, and merging them.
#include "mpi-shim/collective/team.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/job/memory.h"
#include "runtime/transport/commons.h"

#include <stdlib.h>
#include <sys/param.h>

struct introduction {
    uint64_t context;
    int size;
    int error;
};

static void exchange(struct route route, const void *own, size_t own_bytes, void *theirs,
                     size_t their_bytes) {
    MPI_Request send = message_start_send(route, span_of_bytes(own, own_bytes));
    message_receive(route, span_of_bytes(theirs, their_bytes), MPI_STATUS_IGNORE);
    request_wait(send);
    request_destroy(send);
}

static int *list_members(MPI_Group group, int *members) {
    for (int i = 0; i < group->size; i++)
        members[i] = group_world_rank(group, i);
    return members;
}

// Returns the members of the other leader's group.
static int *meet_leader(MPI_Group group, struct route route, struct introduction *remote) {
    struct introduction own = {hls_fresh_keys(CONTEXTS_PER_COMM), group->size, MPI_SUCCESS};
    exchange(route, &own, sizeof own, remote, sizeof *remote);
    remote->context = MIN(remote->context, own.context);
    int *members = list_members(group, hls_allocate(group->size, sizeof(int)));
    int *theirs = hls_allocate(remote->size, sizeof(int));
    exchange(route, members, group->size * sizeof(int), theirs, remote->size * sizeof(int));
    free(members);
    return theirs;
}

static int join(MPI_Comm local, int leader, struct route route, MPI_Comm *comm) {
    struct introduction remote = {0};
    int *members = NULL;
    if (local->rank == leader) {
        remote.error = check_comm(route.comm)
                           ?: check_group_rank(route.comm->peers, route.peer) ?: check_tag(route.tag);
        if (!remote.error)
            members = meet_leader(local->group, route, &remote);
    }
    PMPI_Bcast(&remote, sizeof remote, MPI_BYTE, leader, local);
    members = members ?: hls_allocate(remote.size, sizeof *members);
    PMPI_Bcast(members, remote.size, MPI_INT, leader, local);
    MPI_Group peers = group_create(members, remote.size);
    MPI_Group common;
    PMPI_Group_intersection(local->group, peers, &common);
    int error = remote.error;
    if (common->size > 0)
        error = mpi_error(MPI_ERR_COMM, "the two groups have members in common");
    group_release(common);
    if (error)
        group_release(peers);
    else
        *comm = comm_create(local, group_retain(local->group), peers, remote.context);
    return error;
}

int PMPI_Intercomm_create(MPI_Comm local, int leader, MPI_Comm bridge, int remote_leader, int tag,
                          MPI_Comm *comm) {
    ENTER_MPI();
    struct route route = {bridge, CONTEXT_CREATION, remote_leader, tag};
    int error = check_intra(local) ?: check_group_rank(local->group, leader) ?: check_given(comm);
    return comm_result(local, error ?: join(local, leader, route, comm));
}

int PMPI_Intercomm_merge(MPI_Comm comm, int high, MPI_Comm *merged) {
    ENTER_MPI();
    int error = check_inter(comm) ?: check_given(merged);
    if (error)
        return comm_raise(comm, error);
    struct vote {
        uint64_t context;
        bool high;
    } own = {hls_fresh_keys(CONTEXTS_PER_COMM), high};
    struct vote *votes = hls_allocate(team_size(comm), sizeof *votes);
    team_gather(comm, &own, sizeof own, votes);
    bool goes_last =
        votes[team_first_peer(comm)].high == own.high ? team_first_local(comm) > 0 : high;
    int *members = hls_allocate(team_size(comm), sizeof *members);
    list_members(comm->group, members + (goes_last ? comm->peers->size : 0));
    list_members(comm->peers, members + (goes_last ? 0 : comm->size));
    *merged = comm_create(comm, group_create(members, team_size(comm)), NULL, votes[0].context);
    free(votes);
    return MPI_SUCCESS;
}
