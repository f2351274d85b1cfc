// SPDX-License-Identifier: LGPL-3.0-or-later
// Joining two groups, and merging them.
#include "mpi-shim/collective/pool.h"
#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/transport/keyed-memory.h"

#include <string.h>
#include <sys/param.h>

enum {
    MEMBERS_PER_MESSAGE = 256
};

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

static struct introduction meet_leader(MPI_Group group, struct route route) {
    struct introduction remote;
    struct introduction own = {hls_fresh_keys(CONTEXTS_PER_COMM), group->size, MPI_SUCCESS};
    exchange(route, &own, sizeof own, &remote, sizeof remote);
    remote.context = MIN(remote.context, own.context);
    return remote;
}

static int members_in_message(int size, int first) {
    return MAX(0, MIN(size - first, MEMBERS_PER_MESSAGE));
}

static void swap_members(MPI_Group group, int first, struct route route, int *theirs) {
    int own[MEMBERS_PER_MESSAGE];
    int count = members_in_message(group->size, first);
    for (int i = 0; i < count; i++)
        own[i] = group_world_rank(group, first + i);
    exchange(route, own, count * sizeof *own, theirs, sizeof own);
}

struct rank_list {
    const int *world_ranks;
    int size;
};

static void recite_list(const void *subject, struct listener *listener) {
    const struct rank_list *list = subject;
    for (int i = 0; i < list->size; i++)
        recite(listener, list->world_ranks[i]);
}

// The members come in pieces, and only a pool holds them all.
static MPI_Group learn_peers(MPI_Comm local, int leader, struct route route, int size) {
    int *pool = pool_open(local, size * sizeof *pool);
    for (int first = 0; first < MAX(size, local->size); first += MEMBERS_PER_MESSAGE) {
        int piece[MEMBERS_PER_MESSAGE];
        if (local->rank == leader)
            swap_members(local->group, first, route, piece);
        int count = members_in_message(size, first);
        if (count > 0)
            PMPI_Bcast(piece, count, MPI_INT, leader, local);
        if (count > 0 && pool)
            memcpy(pool + first, piece, count * sizeof *piece);
    }
    struct rank_list list = {pool_share(local, pool), size};
    MPI_Group peers = group_create(recite_list, &list);
    pool_close(list.world_ranks);
    return peers;
}

int intercomm_create(MPI_Comm local, int leader, struct route route, int error, MPI_Comm *comm) {
    struct introduction remote = {.error = error};
    if (local->rank == leader && !error)
        remote = meet_leader(local->group, route);
    PMPI_Bcast(&remote, sizeof remote, MPI_BYTE, leader, local);
    if (remote.error)
        return remote.error;
    MPI_Group peers = learn_peers(local, leader, route, remote.size);
    MPI_Group common;
    PMPI_Group_intersection(local->group, peers, &common);
    error = MPI_SUCCESS;
    if (common->size > 0)
        error = mpi_error(MPI_ERR_COMM, "the two groups have members in common");
    group_release(common);
    if (error)
        group_release(peers);
    else
        *comm = comm_create(local, group_retain(local->group), peers, remote.context);
    return error;
}

static int check_bridge(struct route route) {
    int error = check_comm(route.comm) ?: check_group_rank(route.comm->peers, route.peer);
    return error ?: check_tag(route.tag);
}

DEFINE_CALL(Intercomm_create, local, leader, bridge, remote_leader, tag, comm) {
    struct route route = {bridge, CONTEXT_CREATION, remote_leader, tag};
    int error = check_group_rank(local->group, leader);
    if (error)
        return error;
    if (local->rank == leader)
        error = check_bridge(route);
    return intercomm_create(local, leader, route, error, comm);
}

DEFINE_CALL(Intercomm_merge, comm, high, merged) {
    bool is_high = high, peers_are_high;
    PMPI_Allreduce(&is_high, &peers_are_high, 1, MPI_C_BOOL, MPI_LOR, comm);
    uint64_t context = team_member(comm) == 0 ? hls_fresh_keys(CONTEXTS_PER_COMM) : 0;
    team_broadcast(comm, &context, sizeof context, NULL);
    bool goes_last = is_high == peers_are_high ? team_first_local(comm) > 0 : is_high;
    MPI_Group group = goes_last ? group_concatenate(comm->peers, comm->group)
                                : group_concatenate(comm->group, comm->peers);
    *merged = comm_create(comm, group, NULL, context);
    return MPI_SUCCESS;
}
