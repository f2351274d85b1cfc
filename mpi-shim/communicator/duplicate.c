// SPDX-License-Identifier: LGPL-3.0-or-later
// A duplicate needs nothing from the other members but its context.
#include "mpi-shim/attribute/attribute.h"
#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/info.h"
#include "mpi-shim/object/topology.h"
#include "runtime/transport/keyed-memory.h"

static MPI_Comm create_alike(MPI_Comm comm) {
    return comm_create(comm, group_retain(comm->group),
                       comm_is_inter(comm) ? group_retain(comm->peers) : NULL,
                       team_member(comm) == 0 ? hls_fresh_keys(CONTEXTS_PER_COMM) : 0);
}

MPI_Comm comm_private_duplicate(MPI_Comm comm) {
    MPI_Comm duplicate = create_alike(comm);
    team_broadcast(comm, &duplicate->context, sizeof duplicate->context, NULL);
    return duplicate;
}

// Without a request, it waits.
static int make_duplicate(MPI_Comm comm, MPI_Info info, MPI_Comm *handle, MPI_Request *request) {
    MPI_Comm duplicate = create_alike(comm);
    duplicate->topology = topology_retain(comm->topology);
    duplicate->info = info_duplicate(info);
    team_broadcast(comm, &duplicate->context, sizeof duplicate->context, request);
    int error = attributes_copy(comm_as_owner(comm), comm_as_owner(duplicate));
    if (error && request)
        PMPI_Wait(request, MPI_STATUS_IGNORE);
    if (error)
        comm_release(duplicate);
    *handle = error ? MPI_COMM_NULL : duplicate;
    return error;
}

DEFINE_CALL(Comm_dup, comm, duplicate, request) {
    return make_duplicate(comm, comm->info, duplicate, request);
}

DEFINE_CALL(Comm_dup_with_info, comm, info, duplicate, request) {
    return make_duplicate(comm, info, duplicate, request);
}
