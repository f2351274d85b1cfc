// SPDX-License-Identifier: GPL-3.0-or-later
// See build_count in helpers.bash.
#include "../check.h"

#include <mpi.h>
#include <string.h>

enum {
    WORDS = 1 << 20
};

static int runner;
static long *table;
#pragma hls node(table, runner)

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma hls single(table, runner)
    {
        runner = rank;
        table = malloc(WORDS * sizeof *table);
        for (int i = 0; i < WORDS; i++)
            table[i] = 1;
        CHECK(argc == 1 || system(argv[1]) == 0);
    }
    MPI_Allreduce(MPI_IN_PLACE, table, WORDS, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQUAL(size, table[WORDS - 1]);
    int runners[size], sharers = 0;
    MPI_Allgather(&runner, 1, MPI_INT, runners, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++)
        sharers += runners[i] == runner;
    printf("%d\n", sharers);
    return MPI_Finalize();
}
