// SPDX-License-Identifier: GPL-3.0-or-later
#include <iostream>
#include <mpi.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = MPI::COMM_WORLD.Get_rank(), total;
    MPI_Reduce(&rank, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        std::cout << MPI::COMM_WORLD.Get_size() << " ranks add up to " << total << '\n';
    return MPI_Finalize();
}
