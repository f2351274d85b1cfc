// SPDX-License-Identifier: GPL-3.0-or-later
// MPI_Dims_create gives the closest factors, which Open MPI does not always, and keeps fixed ones.
// ranks: 1
#include "tests/mpi/p2p/world.h"

static int least_spread(int ranks) {
    int least = ranks;
    for (int small = 1; small * small * small <= ranks; small++)
        for (int middle = small; small * middle * middle <= ranks; middle++)
            if (ranks % (small * middle) == 0 && ranks / (small * middle) - small < least)
                least = ranks / (small * middle) - small;
    return least;
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int ranks = 1; ranks <= 2000; ranks++) {
        int dims[4] = {0, 5, 0, 0};
        MPI_Dims_create(5 * ranks, 4, dims);
        CHECK(dims[1] == 5 && dims[0] >= dims[2] && dims[2] >= dims[3]);
        CHECK_EQUAL(ranks, dims[0] * dims[2] * dims[3]);
        CHECK_EQUAL(least_spread(ranks), dims[0] - dims[3]);
    }
    for (int count = 1; count <= 40; count++) {
        int dims[40] = {0};
        long product = 1;
        MPI_Dims_create(2095133040, count, dims); // No int has more divisors.
        for (int i = 0; i < count; i++)
            product *= dims[i];
        CHECK_EQUAL(2095133040, product);
    }
    int tie[3] = {0}; // 20 x 18 x 14 has the same spread.
    MPI_Dims_create(5040, 3, tie);
    CHECK_EQUAL(15, tie[2]);
    CHECK_EQUAL(MPI_ERR_DIMS, class_of(MPI_Dims_create(7, 2, (int[]){0, 3})));
    CHECK_EQUAL(MPI_ERR_DIMS, class_of(MPI_Dims_create(12, 2, (int[]){2, 3})));
    CHECK_EQUAL(MPI_ERR_DIMS, class_of(MPI_Dims_create(6, 2, (int[]){0, -3})));
    return MPI_Finalize();
}
