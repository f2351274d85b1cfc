// SPDX-License-Identifier: GPL-3.0-or-later
// The numbers and extensions of both Open MPI 4 and 5 mean the same under either build.
// ranks: 2
#include "mpi-shim/core/mpi-4.h"
#include "tests/check.h"

enum {
    LAST_KEYVAL_OF_IMPI = 15, // Only in 4, where they begin at the number of MPI_FT.
    FORTRAN_COMPLEX4 = 73,
    FORTRAN_ERRORS_ABORT = 3,
};

int main(void) {
    CHECK(!MPIX_Query_cuda_support() && !MPIX_Query_rocm_support());
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

    int own, found, *value;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &own, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, own, &own);
    for (int keyval = MPI_FT + 1; keyval <= LAST_KEYVAL_OF_IMPI; keyval++)
        CHECK_EQUAL(MPI_ERR_KEYVAL, MPI_Comm_get_attr(MPI_COMM_WORLD, keyval, &value, &found));
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_FT, &value, &found);
    CHECK(found && !*value);
    CHECK_EQUAL(MPI_ERR_UNSUPPORTED_OPERATION, MPIX_Comm_revoke(MPI_COMM_WORLD));
    CHECK_EQUAL(MPI_ERR_UNSUPPORTED_OPERATION, MPIX_Comm_agree(MPI_COMM_WORLD, &found));

    int size;
    CHECK_EQUAL(MPI_SUCCESS, MPI_Type_size(MPI_Type_f2c(FORTRAN_COMPLEX4), &size));
    CHECK_EQUAL(4, size);

    MPI_Errhandler aborting = MPI_Errhandler_f2c(FORTRAN_ERRORS_ABORT);
    CHECK_EQUAL(MPI_SUCCESS, MPI_Comm_set_errhandler(MPI_COMM_SELF, aborting));
    return MPI_Finalize();
}
