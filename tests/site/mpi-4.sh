#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# MPICH's calls with large counts write HLS data once, persistent ones too, and so do sessions.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

matches MPI_Allreduce_c <(mpicc.mpich -E -include mpi.h - </dev/null) || skip "this MPICH lacks MPI 4"

cat >calls.c <<'END'
#include <assert.h>
#include <mpi.h>
int table[3];
#pragma hls node(table)
int main(int argc, char **argv) {
    int rank;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allgatherv_c(&(int){rank + 1}, 1, MPI_INT, table, (MPI_Count[]){1, 1}, (MPI_Aint[]){2, 0},
                     MPI_INT, MPI_COMM_WORLD);
    MPI_Allreduce_c(MPI_IN_PLACE, table, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(table[0] == 4 && table[1] == 0 && table[2] == 2);
    MPI_Allreduce_init_c(MPI_IN_PLACE, table, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    assert(table[0] == 8 && table[1] == 0 && table[2] == 4);
    return MPI_Finalize();
}
END
hlscc --mpi=mpicc.mpich calls.c -o calls
expect_status 0 mpich -n 2 ./calls

again mpich "${MPI_4_TESTS[@]}"
