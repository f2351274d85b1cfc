// SPDX-License-Identifier: GPL-3.0-or-later
// See build_count in helpers.bash.
#include "../check.h"

#include <mpi.h>
#include <stdatomic.h>
#include <string.h>

enum {
    WORDS = 1 << 20
};

static atomic_int sharers;
static long *table;
#pragma hls node(sharers) concurrent
#pragma hls node(table)

int main(int argc, char **argv) {
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    sharers++;
#pragma hls single(table)
    {
        table = malloc(WORDS * sizeof *table);
        for (int i = 0; i < WORDS; i++)
            table[i] = 1;
        CHECK(argc == 1 || system(argv[1]) == 0);
    }
    MPI_Allreduce(MPI_IN_PLACE, table, WORDS, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQUAL(size, table[WORDS - 1]);
    printf("%d\n", sharers);
    return MPI_Finalize();
}
