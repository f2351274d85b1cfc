// SPDX-License-Identifier: LGPL-3.0-or-later
// An ordered set of ranks of the job.
#pragma once

#include "mpi-shim/core/object.h"
#include "mpi-shim/object/roster.h"

struct ompi_group_t {
    struct object object;
    int size;
    int rank; // The caller's, or MPI_UNDEFINED.
    // Most groups are arithmetic progressions, which cost no memory. Others have a roster.
    int first;
    int stride;
    const struct roster *roster;
};

static inline int group_world_rank(const struct ompi_group_t *group, int rank) {
    return group->roster ? group->roster->world_ranks[rank] : group->first + rank * group->stride;
}

// The inverse of that, or MPI_UNDEFINED.
int group_rank_of(MPI_Group group, int world_rank);

static inline bool group_has(MPI_Group group, int world_rank) {
    return group_rank_of(group, world_rank) != MPI_UNDEFINED;
}

int check_group(MPI_Group group);

static inline int check_group_rank(MPI_Group group, int rank) {
    if ((unsigned)rank < (unsigned)group->size)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_RANK, "rank %d is outside a group of %d", rank, group->size);
}

MPI_Group group_create(reciter *members, const void *subject);

// The groups must be disjoint.
MPI_Group group_concatenate(MPI_Group front, MPI_Group back);

// The first member of `part` that is not in `whole`, or MPI_UNDEFINED.
int group_first_outside(MPI_Group part, MPI_Group whole);

// How many members are on this node.
int group_count_on_node(MPI_Group group);

// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
int group_compare(MPI_Group one, MPI_Group other);

static inline MPI_Group group_retain(MPI_Group group) {
    object_retain(&group->object);
    return group;
}

void group_release(MPI_Group group);
