// SPDX-License-Identifier: LGPL-3.0-or-later
// Communicators that have no parent. Their members meet through MPI_COMM_WORLD, which is there
// even for a program that only has sessions.
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"

// Negative, and so apart from the tags of MPI_Comm_create_group. The hash is FNV-1a.
static int tag_of(const char *name) {
    uint32_t hash = 2166136261;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619;
    return MPI_ANY_TAG - 1 - (int)(hash >> 2);
}

static int check_arguments(MPI_Group group, const char *name, MPI_Info info, MPI_Comm *comm) {
    int error = check_group(group) ?: check_given(name) ?: check_info(info) ?: check_given(comm);
    return error ?: give(comm, MPI_COMM_NULL);
}

// The handler of the new communicator is that of the call too.
static int finish(MPI_Comm *comm, MPI_Info info, MPI_Errhandler errhandler, int error) {
    if (error)
        return errhandler_invoke(errhandler, MPI_COMM_NULL, error);
    if (*comm == MPI_COMM_NULL)
        return MPI_SUCCESS;
    (*comm)->info = info_duplicate(info);
    return errhandler_set(OBJECT_COMM, &(*comm)->errhandler, errhandler);
}

DEFINE_CALL(Comm_create_from_group, group, name, info, errhandler, comm) {
    int error = check_errhandler_for(OBJECT_COMM, errhandler);
    if (error)
        return world_result(error);
    error = check_arguments(group, name, info, comm);
    if (!error && group->rank != MPI_UNDEFINED)
        *comm = comm_create_for_group(MPI_COMM_WORLD, group, tag_of(name));
    return finish(comm, info, errhandler, error);
}

static int join(MPI_Group group, int leader, MPI_Group remote, int remote_leader, int tag,
                MPI_Comm *comm) {
    int error = MPI_SUCCESS;
    struct route route = {MPI_COMM_WORLD, CONTEXT_CREATION, .tag = tag};
    if (group->rank == leader)
        error = check_group(remote) ?: check_group_rank(remote, remote_leader);
    if (group->rank == leader && !error)
        route.peer = group_world_rank(remote, remote_leader);
    MPI_Comm local = comm_create_for_group(MPI_COMM_WORLD, group, tag);
    error = intercomm_create(local, leader, route, error, comm);
    comm_release(local);
    return error;
}

DEFINE_CALL(Intercomm_create_from_groups, group, leader, remote, remote_leader, name, info,
            errhandler, comm) {
    int error = check_errhandler_for(OBJECT_COMM, errhandler);
    if (error)
        return world_result(error);
    error = check_arguments(group, name, info, comm);
    if (!error && group->rank != MPI_UNDEFINED && remote != MPI_GROUP_EMPTY)
        error = check_group_rank(group, leader)
                    ?: join(group, leader, remote, remote_leader, tag_of(name), comm);
    return finish(comm, info, errhandler, error);
}
