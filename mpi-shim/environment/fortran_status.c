// SPDX-License-Identifier: LGPL-3.0-or-later
// A Fortran status has the bytes of a C one, but only an integer's alignment.
#include "mpi-shim/object/comm.h"

#include <string.h>

static int check_statuses(const MPI_Status *c_status, const MPI_Fint *fortran_status) {
    if (fortran_status == MPI_F_STATUS_IGNORE || fortran_status == MPI_F_STATUSES_IGNORE)
        return mpi_error(MPI_ERR_ARG, "an ignored status cannot be converted");
    return check_given(c_status) ?: check_given(fortran_status);
}

int PMPI_Status_c2f(const MPI_Status *c_status, MPI_Fint *fortran_status) {
    ENTER_MPI();
    int error = check_statuses(c_status, fortran_status);
    if (!error)
        memcpy(fortran_status, c_status, sizeof *c_status);
    return world_result(error);
}

int PMPI_Status_f2c(const MPI_Fint *fortran_status, MPI_Status *c_status) {
    ENTER_MPI();
    int error = check_statuses(c_status, fortran_status);
    if (!error)
        memcpy(c_status, fortran_status, sizeof *c_status);
    return world_result(error);
}
