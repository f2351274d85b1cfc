// SPDX-License-Identifier: LGPL-3.0-or-later
// A Fortran status has the bytes of a C one, but only an integer's alignment.
#include "mpi-shim/core/mpi-4.h"
#include "mpi-shim/object/comm.h"

#include <string.h>

static int check_status(const void *status) {
    if (status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE)
        return mpi_error(MPI_ERR_ARG, "an ignored status cannot be converted");
    return check_given(status);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define CONVERSION(name, From, To)                          \
    int PMPI_Status_##name(const From *from, To *to) {      \
        ENTER_MPI();                                        \
        int error = check_status(from) ?: check_status(to); \
        if (!error)                                         \
            memmove(to, from, sizeof(MPI_Status));          \
        return world_result(error);                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

CONVERSION(c2f, MPI_Status, MPI_Fint)
CONVERSION(f2c, MPI_Fint, MPI_Status)
CONVERSION(c2f08, MPI_Status, MPI_F08_status)
CONVERSION(f082c, MPI_F08_status, MPI_Status)
CONVERSION(f2f08, MPI_Fint, MPI_F08_status)
CONVERSION(f082f, MPI_F08_status, MPI_Fint)
