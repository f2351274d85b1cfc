// SPDX-License-Identifier: LGPL-3.0-or-later
// What the blocking, non-blocking and persistent forms of a collective have in common.
#pragma once

#include "mpi-shim/collective/buffers.h"
#include "mpi-shim/core/entry.h"

struct arguments {
    struct buffer in;
    struct buffer out;
    MPI_Op op;
    int root;
};

// The count and the type of a reduction are those of both buffers.
static inline struct arguments reduction_arguments(const void *input, struct buffer out, MPI_Op op,
                                                   int root) {
    struct arguments arguments = {out, out, op, root};
    arguments.in.address = input;
    return arguments;
}

// Blocks unless there is a `request`.
typedef int launcher(struct arguments arguments, MPI_Comm comm, MPI_Request *request);

// Persistent requests call these at each start.
launcher launch_barrier, launch_bcast, launch_gather, launch_scatter, launch_allgather,
    launch_alltoall, launch_reduce, launch_allreduce, launch_reduce_scatter, launch_scan,
    launch_exscan, launch_neighbor_exchange;

#define DEFINE_LAUNCHER(name, its_kind, algorithm, describe)                               \
    INLINED int name(struct arguments arguments, MPI_Comm comm, MPI_Request *request) {    \
        struct collective collective = {                                                   \
            .kind = (its_kind), .comm = comm, .request = request, .advance = (algorithm)}; \
        return collective_run(&collective, describe(&collective, &arguments));             \
    }
