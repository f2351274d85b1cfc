// SPDX-License-Identifier: GPL-3.0-or-later
// A rank's OpenMP threads and target regions see its instance; their private copies stay private.
// ranks: 1 3
// flags: -fopenmp -foffload=disable
#include "tests/check.h"

#include <mpi.h>

enum {
    COUNT = 1000
};
static long table[COUNT];
static long total = 5;
#pragma hls node(table, total)

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
#pragma hls single(table, total)
#pragma omp parallel for num_threads(3) reduction(+ : total)
    for (int index = 0; index < COUNT; index++) {
        table[index] = index;
        total += index;
    }
#pragma omp parallel num_threads(2) firstprivate(total)
    {
        total -= table[5];
        CHECK_EQUAL(COUNT * (COUNT - 1) / 2, total);
    }
    CHECK_EQUAL(5 + COUNT * (COUNT - 1) / 2, total);
    long last = 0;
#pragma omp target map(to : table) map(from : last)
    last = table[COUNT - 1];
    CHECK_EQUAL(COUNT - 1, last);
    MPI_Finalize();
}
