#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A handle of MPICH's is a number, and still must not be left in HLS data for other ranks.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

cat >handles.c <<'END'
#include <mpi.h>
MPI_Datatype type;
MPI_Comm comm;
#pragma hls node(type, comm)
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
#pragma hls single(type, comm)
    {
        MPI_Type_contiguous(2, MPI_INT, &type);
        MPI_Type_commit(&type);
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        if (*argv[1] != 't')
            MPI_Type_free(&type);
        if (*argv[1] != 'c')
            MPI_Comm_free(&comm);
    }
    return MPI_Finalize();
}
END
hlscc --mpi=mpicc.mpich handles.c -o handles
expect_status 0 mpich -n 2 ./handles none
expect_error "left 'type' with a handle from MPI_Type_commit after the 'single' at handles.c:7" \
    mpich -n 2 ./handles type
expect_error "left 'comm' with a handle from MPI_Comm_dup" mpich -n 2 ./handles comm
