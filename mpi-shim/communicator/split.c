// SPDX-License-Identifier: LGPL-3.0-or-later
// Communicators over parts of another.
#include "mpi-shim/collective/team.h"
#include "mpi-shim/environment/info.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/topology/topology.h"
#include "runtime/transport/commons.h"

#include <stdlib.h>

struct wish {
    int color;
    int key;
    int rank; // In its group.
    uint64_t context;
};

static int compare_wishes(const void *left, const void *right) {
    const struct wish *a = left;
    const struct wish *b = right;
    return (a->key > b->key) - (a->key < b->key) ?: a->rank - b->rank;
}

// Reorders the wishes, which are those of the members of `whole`.
static MPI_Group group_of_color(MPI_Group whole, struct wish *wishes, int color) {
    int size = 0;
    for (int i = 0; i < whole->size; i++)
        if (wishes[i].color == color)
            wishes[size++] = wishes[i];
    qsort(wishes, size, sizeof *wishes, compare_wishes);
    int *members = hls_allocate(size, sizeof *members);
    for (int i = 0; i < size; i++)
        members[i] = group_world_rank(whole, wishes[i].rank);
    return group_create(members, size);
}

static MPI_Comm split(MPI_Comm comm, int color, int key) {
    struct wish own = {color, key, comm->rank, hls_fresh_keys(CONTEXTS_PER_COMM)};
    struct wish *wishes = hls_allocate(team_size(comm), sizeof *wishes);
    team_gather(comm, &own, sizeof own, wishes);
    MPI_Comm part = MPI_COMM_NULL;
    if (color != MPI_UNDEFINED) {
        const struct wish *first = wishes;
        while (first->color != color)
            first++;
        uint64_t context = first->context;
        MPI_Group group = group_of_color(comm->group, wishes + team_first_local(comm), color);
        MPI_Group remote = comm_is_inter(comm)
                               ? group_of_color(comm->peers, wishes + team_first_peer(comm), color)
                               : NULL;
        if (remote == MPI_GROUP_EMPTY)
            group_release(group);
        else
            part = comm_create(comm, group, remote, context);
    }
    free(wishes);
    return part;
}

int PMPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *part) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_given(part);
    if (!error && color < 0 && color != MPI_UNDEFINED)
        error = mpi_error(MPI_ERR_ARG, "color %d is negative", color);
    if (!error)
        *part = split(comm, color, key);
    return comm_result(comm, error);
}

static int color_of_hardware(int type, int *color) {
    static const unsigned char scopes[] = {
        [MPI_COMM_TYPE_SHARED] = HLS_SCOPE_NODE,
        [OMPI_COMM_TYPE_HWTHREAD] = HLS_SCOPE_HWTHREAD,
        [OMPI_COMM_TYPE_CORE] = HLS_SCOPE_CORE,
        [OMPI_COMM_TYPE_L1CACHE] = HLS_SCOPE_CACHE,
        [OMPI_COMM_TYPE_L2CACHE] = HLS_SCOPE_CACHE + 1,
        [OMPI_COMM_TYPE_L3CACHE] = HLS_SCOPE_CACHE + 2,
        [OMPI_COMM_TYPE_SOCKET] = HLS_SCOPE_SOCKET,
        [OMPI_COMM_TYPE_NUMA] = HLS_SCOPE_NUMA,
        [OMPI_COMM_TYPE_BOARD] = HLS_SCOPE_NODE,
        [OMPI_COMM_TYPE_HOST] = HLS_SCOPE_NODE,
    };
    if (type == MPI_UNDEFINED)
        *color = MPI_UNDEFINED;
    else if (type == OMPI_COMM_TYPE_CU || type == OMPI_COMM_TYPE_CLUSTER)
        *color = 0;
    else if ((size_t)type < sizeof scopes) // A node has no more instances than ranks.
        *color = hls_job->first_rank + hls_instance_of(self.index, scopes[type]);
    else
        return mpi_error(MPI_ERR_ARG, "%d is not a type of split", type);
    return MPI_SUCCESS;
}

int PMPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *part) {
    ENTER_MPI();
    int color;
    int error =
        check_comm(comm) ?: check_info(info) ?: check_given(part) ?: color_of_hardware(type, &color);
    if (!error)
        *part = split(comm, color, key);
    return comm_result(comm, error);
}

// Gives the rank in `comm` of each member of `group`, in a new array.
static int find_members(MPI_Comm comm, MPI_Group group, int **ranks) {
    int *places = group_places(comm->group);
    *ranks = hls_allocate(group->size, sizeof **ranks);
    int error = MPI_SUCCESS;
    for (int i = 0; i < group->size && !error; i++) {
        (*ranks)[i] = places[group_world_rank(group, i)];
        if ((*ranks)[i] == MPI_UNDEFINED)
            error =
                mpi_error(MPI_ERR_GROUP, "member %d of the group is not in the communicator", i);
    }
    free(places);
    return error;
}

int PMPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *part) {
    ENTER_MPI();
    int *ranks = NULL;
    int error = check_comm(comm)
                    ?: check_group(group) ?: check_given(part) ?: find_members(comm, group, &ranks);
    // Members of an intracommunicator may name different groups, which are then disjoint.
    if (!error && group->rank == MPI_UNDEFINED)
        *part = split(comm, MPI_UNDEFINED, 0);
    else if (!error)
        *part = split(comm, comm_is_inter(comm) ? 0 : ranks[0], group->rank);
    free(ranks);
    return comm_result(comm, error);
}

static uint64_t agree_on_context(MPI_Comm comm, MPI_Group group, const int *ranks, int tag) {
    uint64_t context;
    struct span data = span_of_bytes(&context, sizeof context);
    if (group->rank > 0) {
        message_receive((struct route){comm, CONTEXT_CREATION, ranks[0], tag}, data,
                        MPI_STATUS_IGNORE);
        return context;
    }
    context = hls_fresh_keys(CONTEXTS_PER_COMM);
    for (int i = 1; i < group->size; i++)
        message_send((struct route){comm, CONTEXT_CREATION, ranks[i], tag}, data);
    return context;
}

int PMPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *part) {
    ENTER_MPI();
    int *ranks = NULL;
    int error = check_intra(comm) ?: check_group(group) ?: check_tag(tag) ?: check_given(part);
    error = error ?: find_members(comm, group, &ranks);
    if (!error && group->rank == MPI_UNDEFINED)
        *part = MPI_COMM_NULL;
    else if (!error)
        *part =
            comm_create(comm, group_retain(group), NULL, agree_on_context(comm, group, ranks, tag));
    free(ranks);
    return comm_result(comm, error);
}
