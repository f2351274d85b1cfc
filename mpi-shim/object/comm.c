// SPDX-License-Identifier: LGPL-3.0-or-later
// The predefined communicators, and what a rank may ask of any without the other members.
#include "mpi-shim/object/comm.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/info.h"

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

DEFINE_CALL(Comm_rank, comm, rank) {
    return give(rank, comm->rank);
}

DEFINE_CALL(Comm_size, comm, size) {
    return give(size, comm->size);
}

DEFINE_CALL(Comm_group, comm, group) {
    return give(group, group_retain(comm->group));
}

DEFINE_CALL(Comm_test_inter, comm, flag) {
    return give(flag, comm_is_inter(comm));
}

DEFINE_CALL(Comm_remote_size, comm, size) {
    return give(size, comm->peers->size);
}

DEFINE_CALL(Comm_remote_group, comm, group) {
    return give(group, group_retain(comm->peers));
}

DEFINE_CALL(Comm_get_info, comm, info) {
    return give(info, info_duplicate(comm->info));
}

DEFINE_CALL(Comm_compare, one, other, result) {
    // The results are in the order of growing difference.
    int local = group_compare(one->group, other->group);
    int remote = group_compare(one->peers, other->peers);
    *result = one == other ? MPI_IDENT : MAX(MPI_CONGRUENT, MAX(local, remote));
    return MPI_SUCCESS;
}

DEFINE_CALL(Comm_set_name, comm, name) {
    return set_name(comm->name, name);
}

DEFINE_CALL(Comm_get_name, comm, name, length) {
    return give_name(name, length, comm->name);
}

DEFINE_CALL(Comm_set_info, comm, info) {
    info_update(&comm->info, info);
    return MPI_SUCCESS;
}
