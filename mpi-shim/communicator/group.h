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
void group_release(MPI_Group group);

#pragma GCC visibility pop
