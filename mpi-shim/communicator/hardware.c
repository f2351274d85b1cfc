// SPDX-License-Identifier: LGPL-3.0-or-later
// Splitting a communicator by the parts of the machine, as the scopes divide the ranks.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "mpi-shim/object/info.h"
#include "runtime/job/job.h"
#include "runtime/topology/topology.h"

#include <string.h>

#define RESOURCE_KEY "mpi_hw_resource_type"

enum {
    WHOLE_JOB = -1
};

// From the widest down, by Open MPI's names.
static const struct level {
    char name[20];
    int type;
    int scope;
} levels[] = {
    {"cluster", OMPI_COMM_TYPE_CLUSTER, WHOLE_JOB},
    {"cu", OMPI_COMM_TYPE_CU, WHOLE_JOB},
    {"host", OMPI_COMM_TYPE_HOST, HLS_SCOPE_NODE},
    {"mpi_shared_memory", MPI_COMM_TYPE_SHARED, HLS_SCOPE_NODE},
    {"board", OMPI_COMM_TYPE_BOARD, HLS_SCOPE_NODE},
    {"socket", OMPI_COMM_TYPE_SOCKET, HLS_SCOPE_SOCKET},
    {"numanode", OMPI_COMM_TYPE_NUMA, HLS_SCOPE_NUMA},
    {"l3cache", OMPI_COMM_TYPE_L3CACHE, HLS_SCOPE_CACHE + 2},
    {"l2cache", OMPI_COMM_TYPE_L2CACHE, HLS_SCOPE_CACHE + 1},
    {"l1cache", OMPI_COMM_TYPE_L1CACHE, HLS_SCOPE_CACHE},
    {"core", OMPI_COMM_TYPE_CORE, HLS_SCOPE_CORE},
    {"hwthread", OMPI_COMM_TYPE_HWTHREAD, HLS_SCOPE_HWTHREAD},
};

enum {
    LEVEL_COUNT = sizeof levels / sizeof *levels
};

// A node has no more instances than ranks.
static int color_at(const struct level *level) {
    if (!level)
        return MPI_UNDEFINED;
    return level->scope == WHOLE_JOB
               ? 0
               : hls_job->first_rank + hls_instance_of(self.index, level->scope);
}

// Both return NULL if there is none.
static const struct level *find_level(int type, const char *name) {
    for (const struct level *level = levels; level < levels + LEVEL_COUNT; level++)
        if (level->type == type || (name && strcasecmp(level->name, name) == 0))
            return level;
    return NULL;
}

// The caller's widest instance that lacks a member. It takes no other member to tell.
static const struct level *widest_division(MPI_Comm comm) {
    for (const struct level *level = levels; level < levels + LEVEL_COUNT; level++) {
        for (int rank = 0; level->scope != WHOLE_JOB && rank < comm->size; rank++) {
            int index = hls_index_of(group_world_rank(comm->group, rank));
            if (index == HLS_NO_INDEX ||
                hls_instance_of(index, level->scope) != hls_instance_of(self.index, level->scope))
                return level;
        }
    }
    return NULL;
}

DEFINE_CALL(Comm_split_type, comm, type, key, info, part) {
    bool is_guided = type == MPI_COMM_TYPE_HW_GUIDED;
    bool is_unguided = type == MPI_COMM_TYPE_HW_UNGUIDED;
    const struct level *level =
        is_unguided ? widest_division(comm)
                    : find_level(type, is_guided ? info_value(info, RESOURCE_KEY) : NULL);
    if (!level && !is_guided && !is_unguided && type != MPI_UNDEFINED)
        return mpi_error(MPI_ERR_ARG, "%d is not a type of split", type);
    int error = PMPI_Comm_split(comm, color_at(level), key, part);
    if (error || !level || !(is_guided || is_unguided))
        return error;
    if (*part != MPI_COMM_NULL)
        info_set(&(*part)->info, RESOURCE_KEY, level->name);
    if (is_unguided && info != MPI_INFO_NULL)
        info_set(&info, RESOURCE_KEY, level->name);
    return MPI_SUCCESS;
}
