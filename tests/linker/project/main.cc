// SPDX-License-Identifier: GPL-3.0-or-later
#include <iostream>
#include <mpi.h>

int answer;
#pragma hls node(answer)

// The C++ bindings need a library of their own, where Open MPI has them.
#if OMPI_BUILD_CXX_BINDINGS
static int own_rank() {
    return MPI::COMM_WORLD.Get_rank();
}
#else
static int own_rank() {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}
#endif

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = own_rank(), size, seen;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#pragma hls single(answer)
    answer = rank == 0 ? 42 : -1;
    int sees = answer == 42;
    MPI_Reduce(&sees, &seen, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        std::cout << seen << " of " << size << " ranks see 42\n";
    return MPI_Finalize();
}
