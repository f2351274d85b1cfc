// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/communicator/life.h"

#include "mpi-shim/attribute/attribute.h"
#include "mpi-shim/collective/team.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"
#include "mpi-shim/object/topology.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/transport/keyed-memory.h"

enum {
    WORLD_CONTEXT = 1
};

static void set_members(MPI_Comm comm, MPI_Group group, MPI_Group remote, uint64_t context) {
    comm->rank = group->rank;
    comm->size = group->size;
    comm->group = group;
    comm->peers = remote ?: group;
    comm->context = context;
}

MPI_Group consecutive_ranks(int first, int size) {
    MPI_Group group = hls_allocate(1, sizeof *group);
    *group = (struct ompi_group_t){NEW_OBJECT(OBJECT_GROUP), size, self.rank - first, first,
                                   .stride = 1};
    return group;
}

void comms_start(void) {
    set_members(MPI_COMM_WORLD, consecutive_ranks(0, hls_job->size), NULL, WORLD_CONTEXT);
    set_members(MPI_COMM_SELF, consecutive_ranks(self.rank, 1), NULL,
                hls_fresh_keys(CONTEXTS_PER_COMM));
}

int comms_delete_attributes(void) {
    int error = attributes_delete_all(comm_as_owner(MPI_COMM_SELF));
    return attributes_delete_all(comm_as_owner(MPI_COMM_WORLD)) ?: error;
}

static void destroy(MPI_Comm comm) {
    team_leave(comm);
    if (comm_is_inter(comm))
        group_release(comm->peers);
    group_release(comm->group);
    topology_release(comm->topology);
    errhandler_release(comm->errhandler);
    info_release(comm->info);
    object_free(&comm->object);
}

MPI_Comm comm_create(MPI_Comm parent, MPI_Group group, MPI_Group remote, uint64_t context) {
    MPI_Comm comm = hls_allocate(1, sizeof *comm);
    comm->object = (struct object)NEW_OBJECT(OBJECT_COMM);
    comm->destroy = destroy;
    comm->errhandler = errhandler_retain(parent->errhandler);
    set_members(comm, group, remote, context);
    return comm;
}

static int free_handle(MPI_Comm *comm) {
    if ((*comm)->object.predefined)
        return mpi_error(MPI_ERR_COMM, "a predefined communicator cannot be freed");
    int error = attributes_delete_all(comm_as_owner(*comm));
    if (error)
        return error;
    comm_release(*comm);
    return give(comm, MPI_COMM_NULL);
}

DEFINE_CALL(Comm_free, comm) {
    return free_handle(comm);
}

DEFINE_CALL(Comm_disconnect, comm) {
    if (!(*comm)->object.predefined)
        PMPI_Barrier(*comm);
    return free_handle(comm);
}
