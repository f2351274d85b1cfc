// SPDX-License-Identifier: GPL-3.0-or-later
#include <mpi.h>
#include <stdio.h>

int answer;
#pragma hls node(answer)

int main(int argc, char **argv) {
    int rank, size, seen;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#pragma hls single(answer)
    answer = rank == 0 ? 42 : -1; // Without the plugin, the other ranks see -1.
    int sees = answer == 42;
    MPI_Reduce(&sees, &seen, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d of %d ranks see 42\n", seen, size);
    return MPI_Finalize();
}
