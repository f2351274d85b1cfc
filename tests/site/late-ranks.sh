#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank that cannot tell what a late one will reduce guesses. It neither hangs nor gives a wrong sum.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

cat >late.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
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
    while (rank > 0 && access("passed", F_OK) != 0)
        usleep(10000);
    MPI_Iallreduce(rank == 0 || argc > 2 ? parts : own, sums, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Type_free(&type);
    fclose(fopen("passed", "w"));
    if (rank == 0 && argc > 2) // The other has time to use a wrong sum.
        sleep(2);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0 || argc > 2)
        dprintf(STDOUT_FILENO, "%d\n", sums[0]);
    return MPI_Finalize();
}
END
hlscc --mpi=mpicc.mpich -g late.c -o late
readonly GAVE_UP='rank 0 could not wait .* MPI_Iallreduce, .* reduce'

in_own_folder() {
    mkdir "$1"
    (cd "$1" && "${@:2}")
}

# The last two take 20 s each.
in_own_folder whole expect_error "$GAVE_UP the same bytes of 'parts', but they do not" \
    mpich -n 2 ../late 2
expect_no_output cat whole/out
in_own_folder own-slice expect_counts 1 mpich -n 2 ../late 1 &
own_slice=$!
in_own_folder same-slice expect_error "$GAVE_UP other bytes of 'parts', but they do not" \
    mpich -n 2 ../late 1 same
expect_no_output cat same-slice/out
wait "$own_slice"
