// SPDX-License-Identifier: LGPL-3.0-or-later
// Communicators: their life, and questions about them.
#include "mpi-shim/communicator/comm.h"

#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/attribute.h"
#include "mpi-shim/environment/errhandler.h"
#include "mpi-shim/environment/info.h"
#include "mpi-shim/topology/topology.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/transport/commons.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

PREDEFINED_STORAGE(ompi_predefined_communicator_t, struct ompi_communicator_t, 512);

struct ompi_predefined_communicator_t ompi_mpi_comm_world = {
    .value = {PREDEFINED_OBJECT(OBJECT_COMM, 0), .errhandler = MPI_ERRORS_ARE_FATAL,
              .name = "MPI_COMM_WORLD"},
};
struct ompi_predefined_communicator_t ompi_mpi_comm_self = {
    .value = {PREDEFINED_OBJECT(OBJECT_COMM, 1), .errhandler = MPI_ERRORS_ARE_FATAL,
              .name = "MPI_COMM_SELF"},
};
struct ompi_predefined_communicator_t ompi_mpi_comm_null = {
    .value = {PREDEFINED_OBJECT(OBJECT_NULL, 2), .name = "MPI_COMM_NULL"},
};

FORTRAN_CONVERSIONS(Comm, MPI_Comm, OBJECT_COMM, MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL)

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

static MPI_Group consecutive_ranks(int first, int size) {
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
    int error = attributes_delete_all(MPI_COMM_SELF);
    return attributes_delete_all(MPI_COMM_WORLD) ?: error;
}

MPI_Comm comm_create(MPI_Comm parent, MPI_Group group, MPI_Group remote, uint64_t context) {
    MPI_Comm comm = hls_allocate(1, sizeof *comm);
    comm->object = (struct object)NEW_OBJECT(OBJECT_COMM);
    comm->errhandler = errhandler_retain(parent->errhandler);
    set_members(comm, group, remote, context);
    return comm;
}

void comm_release(MPI_Comm comm) {
    if (!object_release(&comm->object))
        return;
    team_leave(comm);
    if (comm_is_inter(comm))
        group_release(comm->peers);
    group_release(comm->group);
    topology_release(comm->topology);
    errhandler_release(comm->errhandler);
    info_release(comm->info);
    object_free(&comm->object);
}

int PMPI_Comm_free(MPI_Comm *handle) {
    ENTER_MPI();
    if (!handle)
        return world_result(check_given(handle));
    MPI_Comm comm = *handle;
    int error = check_comm(comm);
    if (!error && comm->object.predefined)
        error = mpi_error(MPI_ERR_COMM, "a predefined communicator cannot be freed");
    if (error || (error = attributes_delete_all(comm)))
        return comm_raise(comm, error);
    comm_release(comm);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int PMPI_Comm_disconnect(MPI_Comm *comm) {
    ENTER_MPI();
    if (comm && object_is(*comm, OBJECT_COMM) && !(*comm)->object.predefined)
        PMPI_Barrier(*comm);
    return PMPI_Comm_free(comm);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Result` is a type.
#define QUESTION(Name, check, Result, answer)             \
    int PMPI_Comm_##Name(MPI_Comm comm, Result *result) { \
        ENTER_MPI();                                      \
        int error = check(comm) ?: check_given(result);   \
        if (!error)                                       \
            *result = answer;                             \
        return comm_result(comm, error);                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

QUESTION(rank, check_comm, int, comm->rank)
QUESTION(size, check_comm, int, comm->size)
QUESTION(group, check_comm, MPI_Group, group_retain(comm->group))
QUESTION(test_inter, check_comm, int, comm_is_inter(comm))
QUESTION(remote_size, check_inter, int, comm->peers->size)
QUESTION(remote_group, check_inter, MPI_Group, group_retain(comm->peers))
QUESTION(get_info, check_comm, MPI_Info, info_copy(comm->info))

int PMPI_Comm_compare(MPI_Comm one, MPI_Comm other, int *result) {
    ENTER_MPI();
    int error = check_comm(one) ?: check_comm(other) ?: check_given(result);
    if (error)
        return comm_raise(one, error);
    // The results are in the order of growing difference.
    int local = group_compare(one->group, other->group);
    int remote = group_compare(one->peers, other->peers);
    *result = one == other ? MPI_IDENT : MAX(MPI_CONGRUENT, MAX(local, remote));
    return MPI_SUCCESS;
}

int PMPI_Comm_set_name(MPI_Comm comm, const char *name) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_given(name);
    if (!error)
        snprintf(comm->name, sizeof comm->name, "%s", name);
    return comm_result(comm, error);
}

int PMPI_Comm_get_name(MPI_Comm comm, char *name, int *length) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_given(name) ?: check_given(length);
    if (!error)
        *length = snprintf(name, MPI_MAX_OBJECT_NAME, "%s", comm->name);
    return comm_result(comm, error);
}

int PMPI_Comm_set_info(MPI_Comm comm, MPI_Info info) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_info(info);
    if (!error)
        info_update(&comm->info, info);
    return comm_result(comm, error);
}
