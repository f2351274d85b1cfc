// SPDX-License-Identifier: GPL-3.0-or-later
// A grid's coordinates, shifts and slices, with a rank left over.
// ranks: 7
// hosts: 3+2+2
#include "tests/mpi/p2p/world.h"

static void check_grid(MPI_Comm grid) {
    int row = rank / 3, column = rank % 3;
    int dims[2], periods[2], at[2], source, destination, found;
    MPI_Cart_get(grid, 2, dims, periods, at);
    CHECK(dims[0] == 2 && dims[1] == 3 && !periods[0] && periods[1]);
    CHECK(at[0] == row && at[1] == column);
    MPI_Cart_coords(grid, 5, 2, at);
    CHECK(at[0] == 1 && at[1] == 2);
    MPI_Cart_rank(grid, (int[]){1, -5}, &found);
    CHECK_EQUAL(4, found);
    CHECK_EQUAL(MPI_ERR_ARG, class_of(MPI_Cart_rank(grid, (int[]){2, 0}, &found)));
    MPI_Cart_shift(grid, 0, 1, &source, &destination);
    CHECK_EQUAL(row ? column : MPI_PROC_NULL, source);
    CHECK_EQUAL(row ? MPI_PROC_NULL : column + 3, destination);
    MPI_Cart_shift(grid, 1, -4, &source, &destination);
    CHECK_EQUAL(3 * row + (column + 1) % 3, source);
    CHECK_EQUAL(3 * row + (column + 2) % 3, destination);
    CHECK_EQUAL(MPI_ERR_TOPOLOGY, class_of(MPI_Graphdims_get(grid, &found, &found)));
}

static void check_slice(MPI_Comm grid, const int *remain, int axes, int expected_sum) {
    MPI_Comm slice;
    int count, sum;
    MPI_Cart_sub(grid, remain, &slice);
    MPI_Cartdim_get(slice, &count);
    CHECK_EQUAL(axes, count);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, slice);
    CHECK_EQUAL(expected_sum, sum);
    MPI_Comm_free(&slice);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm grid = MPI_COMM_SELF, copy;
    int kind, periods[] = {0, 1};
    MPI_Topo_test(MPI_COMM_WORLD, &kind);
    CHECK_EQUAL(MPI_UNDEFINED, kind);
    int error = MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 4}, periods, 0, &grid);
    CHECK_EQUAL(MPI_ERR_ARG, class_of(error));
    CHECK(grid == MPI_COMM_NULL);
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 3}, periods, 0, &grid);
    CHECK_EQUAL(rank == 6, grid == MPI_COMM_NULL);
    if (grid != MPI_COMM_NULL) {
        MPI_Comm_dup(grid, &copy);
        MPI_Comm_free(&grid);
        check_grid(copy);
        check_slice(copy, (int[]){1, 0}, 1, 2 * (rank % 3) + 3);
        check_slice(copy, (int[]){0, 1}, 1, rank < 3 ? 3 : 12);
        check_slice(copy, (int[]){0, 0}, 0, rank);
        MPI_Comm_free(&copy);
    }
    return MPI_Finalize();
}
