// SPDX-License-Identifier: LGPL-3.0-or-later
// A duplicate needs nothing from the other members but its context.
#include "mpi-shim/attribute/attribute.h"
#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/mpi-4.h"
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

int PMPI_Comm_dup(MPI_Comm comm, MPI_Comm *duplicate) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_given(duplicate);
    return comm_result(comm, error ?: make_duplicate(comm, comm->info, duplicate, NULL));
}

int PMPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *duplicate) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_info(info) ?: check_given(duplicate);
    return comm_result(comm, error ?: make_duplicate(comm, info, duplicate, NULL));
}

int PMPI_Comm_idup(MPI_Comm comm, MPI_Comm *duplicate, MPI_Request *request) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_given(duplicate) ?: check_given(request);
    return comm_result(comm, error ?: make_duplicate(comm, comm->info, duplicate, request));
}

int PMPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *duplicate,
                             MPI_Request *request) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_info(info);
    error = error ?: check_given(duplicate) ?: check_given(request);
    return comm_result(comm, error ?: make_duplicate(comm, info, duplicate, request));
}
