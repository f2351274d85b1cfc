// SPDX-License-Identifier: GPL-3.0-or-later
// A number that only one of Open MPI 4 and 5 defines is never taken for something else.
// ranks: 2
#include "tests/check.h"

#include <mpi.h>

enum {
    FIRST_DISPUTED_KEYVAL = 12, // MPI_FT in 5. In 4, the four of IMPI begin here.
    LAST_DISPUTED_KEYVAL = 15,
    SPLIT_HW_UNGUIDED = 12,
    SPLIT_HW_GUIDED = 13,
    FORTRAN_COMPLEX4 = 73,
    FORTRAN_ERRORS_ABORT = 3,
};

int main(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

    int own, found;
    void *value;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &own, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, own, &own);
    for (int keyval = FIRST_DISPUTED_KEYVAL; keyval <= LAST_DISPUTED_KEYVAL; keyval++)
        CHECK_EQUAL(MPI_ERR_KEYVAL, MPI_Comm_get_attr(MPI_COMM_WORLD, keyval, &value, &found));

    MPI_Comm part;
    for (int type = SPLIT_HW_UNGUIDED; type <= SPLIT_HW_GUIDED; type++)
        CHECK_EQUAL(MPI_ERR_ARG,
                    MPI_Comm_split_type(MPI_COMM_WORLD, type, 0, MPI_INFO_NULL, &part));

    MPI_Datatype made;
    int size;
    MPI_Type_contiguous(3, MPI_INT, &made);
    CHECK(MPI_Type_c2f(made) > FORTRAN_COMPLEX4);
    CHECK_EQUAL(MPI_ERR_TYPE, MPI_Type_size(MPI_Type_f2c(FORTRAN_COMPLEX4), &size));

    MPI_Errhandler aborting = MPI_Errhandler_f2c(FORTRAN_ERRORS_ABORT);
    CHECK_EQUAL(MPI_SUCCESS, MPI_Comm_set_errhandler(MPI_COMM_SELF, aborting));
    return MPI_Finalize();
}
