// SPDX-License-Identifier: LGPL-3.0-or-later
// The predefined communicators, and what a rank may ask of any without the other members.
#include "mpi-shim/object/comm.h"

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

// NOLINTBEGIN(bugprone-macro-parentheses): `Result` is a type.
#define QUESTION(Name, check, Result, answer)                          \
    int PMPI_Comm_##Name(MPI_Comm comm, Result *result) {              \
        ENTER_MPI();                                                   \
        return comm_result(comm, check(comm) ?: give(result, answer)); \
    }
// NOLINTEND(bugprone-macro-parentheses)

QUESTION(rank, check_comm, int, comm->rank)
QUESTION(size, check_comm, int, comm->size)
QUESTION(group, check_comm, MPI_Group, group_retain(comm->group))
QUESTION(test_inter, check_comm, int, comm_is_inter(comm))
QUESTION(remote_size, check_inter, int, comm->peers->size)
QUESTION(remote_group, check_inter, MPI_Group, group_retain(comm->peers))
QUESTION(get_info, check_comm, MPI_Info, info_duplicate(comm->info))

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
    return comm_result(comm, check_comm(comm) ?: set_name(comm->name, name));
}

int PMPI_Comm_get_name(MPI_Comm comm, char *name, int *length) {
    ENTER_MPI();
    return comm_result(comm, check_comm(comm) ?: give_name(name, length, comm->name));
}

int PMPI_Comm_set_info(MPI_Comm comm, MPI_Info info) {
    ENTER_MPI();
    int error = check_comm(comm) ?: check_info(info);
    if (!error)
        info_update(&comm->info, info);
    return comm_result(comm, error);
}
