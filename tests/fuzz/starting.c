// SPDX-License-Identifier: GPL-3.0-or-later
// Does little but start, and shows whether the job is the one that was asked for.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int table[1024] = {40};
#pragma hls node(table)

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
#pragma hls single(table)
    table[0] += 2;
    int sum;
    MPI_Allreduce(table, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    // Naming stdout makes the program import a variable of the C library.
    fprintf(stdout, "%d %s\n", sum, getenv("GIVEN"));
    return MPI_Finalize();
}
