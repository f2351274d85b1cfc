// SPDX-License-Identifier: LGPL-3.0-or-later
// An ordered set of ranks of the job.
#pragma once

#include "mpi-shim/core/object.h"

#pragma GCC visibility push(hidden)

struct ompi_group_t {
    struct object object;
    int size;
    int rank; // The calling rank's place, or MPI_UNDEFINED.
    // Most groups are arithmetic progressions, which cost no memory. Others list their members.
    int first;
    int stride;
    const int *members;
};

static inline int group_world_rank(const struct ompi_group_t *group, int rank) {
    return group->members ? group->members[rank] : group->first + rank * group->stride;
}

int check_group(MPI_Group group);

static inline int check_group_rank(MPI_Group group, int rank) {
    if ((unsigned)rank < (unsigned)group->size)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_RANK, "rank %d is outside a group of %d", rank, group->size);
}

// Takes over `members`, which lists ranks of MPI_COMM_WORLD and came from hls_allocate.
MPI_Group group_create(int *members, int size);

// A new array that gives the place in `group` of each rank of MPI_COMM_WORLD, or MPI_UNDEFINED.
int *group_places(MPI_Group group);

// How many members are on this node.
int group_count_on_node(MPI_Group group);

// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
int group_compare(MPI_Group one, MPI_Group other);

static inline MPI_Group group_retain(MPI_Group group) {
    object_retain(&group->object);
    return group;
}

void group_release(MPI_Group group);

#pragma GCC visibility pop
