// SPDX-License-Identifier: LGPL-3.0-or-later
// Communicators over parts of another.
#include "mpi-shim/collective/pool.h"
#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/transport/keyed-memory.h"

#include <limits.h>
#include <stdlib.h>

struct applicant {
    int color;
    int side; // 1 in the later of an intercommunicator's groups, and otherwise 0.
    int key;
    int rank; // In its group.
    uint64_t context;
};

static int compare_numbers(int a, int b) {
    return (a > b) - (a < b);
}

static int compare_applicants(const void *left, const void *right) {
    const struct applicant *a = left;
    const struct applicant *b = right;
    return compare_numbers(a->color, b->color)
               ?: a->side - b->side ?: compare_numbers(a->key, b->key) ?: a->rank - b->rank;
}

// Among sorted applicants, where those of a color and side begin or would begin.
static const struct applicant *find_applicants(const struct applicant *applicants, int count,
                                               int color, int side) {
    struct applicant least = {color, side, .key = INT_MIN};
    while (count > 0) {
        bool is_later = compare_applicants(&applicants[count / 2], &least) < 0;
        applicants += is_later ? count / 2 + 1 : 0;
        count = is_later ? (count - 1) / 2 : count / 2;
    }
    return applicants;
}

struct applicant_range {
    MPI_Group whole;
    const struct applicant *start;
    const struct applicant *end;
};

static void recite_applicants(const void *subject, struct listener *listener) {
    const struct applicant_range *range = subject;
    for (const struct applicant *applicant = range->start; applicant < range->end; applicant++)
        recite(listener, group_world_rank(range->whole, applicant->rank));
}

static MPI_Comm grant(MPI_Comm comm, const struct applicant *applicants,
                      const struct applicant *own) {
    const struct applicant *bounds[3];
    for (int side = 0; side < 3; side++)
        bounds[side] = find_applicants(applicants, team_size(comm), own->color, side);
    struct applicant_range local = {comm->group, bounds[own->side], bounds[own->side + 1]};
    struct applicant_range remote = {comm->peers, bounds[1 - own->side], bounds[2 - own->side]};
    if (comm_is_inter(comm) && remote.start == remote.end)
        return MPI_COMM_NULL;
    return comm_create(comm, group_create(recite_applicants, &local),
                       comm_is_inter(comm) ? group_create(recite_applicants, &remote) : NULL,
                       bounds[0]->context);
}

static MPI_Comm split(MPI_Comm comm, int color, int key) {
    struct applicant own = {color, team_first_local(comm) > 0, key, comm->rank,
                            hls_fresh_keys(CONTEXTS_PER_COMM)};
    struct applicant *pool = pool_open(comm, team_size(comm) * sizeof own);
    pool_gather(comm, &own, sizeof own, pool);
    if (pool)
        qsort(pool, team_size(comm), sizeof own, compare_applicants);
    const struct applicant *applicants = pool_share(comm, pool);
    MPI_Comm part = color == MPI_UNDEFINED ? MPI_COMM_NULL : grant(comm, applicants, &own);
    pool_close(applicants);
    return part;
}

DEFINE_CALL(Comm_split, comm, color, key, part) {
    if (color < 0 && color != MPI_UNDEFINED)
        return mpi_error(MPI_ERR_ARG, "color %d is negative", color);
    return give(part, split(comm, color, key));
}

static int check_within(MPI_Comm comm, MPI_Group group) {
    int stranger = group_first_outside(group, comm->group);
    if (stranger == MPI_UNDEFINED)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_GROUP, "member %d of the group is not in the communicator", stranger);
}

static int rank_in(MPI_Comm comm, MPI_Group group, int member) {
    return group_rank_of(comm->group, group_world_rank(group, member));
}

DEFINE_CALL(Comm_create, comm, group, part) {
    int error = check_within(comm, group);
    // Members of an intracommunicator may name different groups, which are then disjoint.
    if (!error && group->rank == MPI_UNDEFINED)
        *part = split(comm, MPI_UNDEFINED, 0);
    else if (!error)
        *part = split(comm, comm_is_inter(comm) ? 0 : rank_in(comm, group, 0), group->rank);
    return error;
}

static uint64_t agree_on_context(MPI_Comm comm, MPI_Group group, int tag) {
    uint64_t context = 0;
    struct span data = span_of_bytes(&context, sizeof context);
    if (group->rank > 0) {
        message_receive((struct route){comm, CONTEXT_CREATION, rank_in(comm, group, 0), tag}, data,
                        MPI_STATUS_IGNORE);
        return context;
    }
    context = hls_fresh_keys(CONTEXTS_PER_COMM);
    for (int i = 1; i < group->size; i++)
        message_send((struct route){comm, CONTEXT_CREATION, rank_in(comm, group, i), tag}, data);
    return context;
}

MPI_Comm comm_create_for_group(MPI_Comm parent, MPI_Group group, int tag) {
    return comm_create(parent, group_retain(group), NULL, agree_on_context(parent, group, tag));
}

DEFINE_CALL(Comm_create_group, comm, group, tag, part) {
    if (group == MPI_GROUP_NULL) // Open MPI lets those who stay out say so.
        group = MPI_GROUP_EMPTY;
    int error = check_group(group) ?: check_tag(tag) ?: check_within(comm, group);
    if (error)
        return error;
    bool is_member = group->rank != MPI_UNDEFINED;
    return give(part, is_member ? comm_create_for_group(comm, group, tag) : MPI_COMM_NULL);
}
