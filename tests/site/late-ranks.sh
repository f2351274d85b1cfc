#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank that cannot tell what a late one will reduce says so, and never gives a wrong sum.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

cat >late.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static int parts[2];
#pragma hls node(parts) concurrent
int main(int argc, char **argv) {
    int rank, count = atoi(argv[1]), own[2] = {0}, sums[2];
    MPI_Request request;
    MPI_Datatype type;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_dup(MPI_INT, &type);
    if (rank == 0)
        parts[0] = 1;
    else if (system(argv[2]) != 0)
        return 3;
    MPI_Iallreduce(rank == 0 ? parts : own, sums, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Type_free(&type);
    fclose(fopen("passed", "w"));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0)
        printf("%d\n", sums[0]);
    return MPI_Finalize();
}
END
hlscc --mpi=mpicc.mpich -g late.c -o late
expect_error "rank 0 could not wait .* MPI_Iallreduce, .* same bytes of 'parts', but they do not" \
    mpich -n 2 ./late 2 'until test -e passed; do sleep 0.1; done'
expect_no_output cat out
expect_counts 1 mpich -n 2 ./late 1 'until test -s err; do sleep 0.1; done'
expect_match "^hls: rank 0 waits at late.c:18 until another .* MPI_Iallreduce of 'parts'" err
