#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the root reads and broadcasts is advised a single, and only slices are `concurrent`.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
enum { MIB = 1 << 20 };
char *table; // table
char fixed[MIB], sliced[2 * MIB];
int main(void) {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) // read
        table = memset(malloc(MIB), 1, MIB);
    else
        table = malloc(MIB);
    MPI_Bcast(table, MIB, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (rank == 0)
        memset(fixed, 2, MIB);
    MPI_Bcast(fixed, MIB, MPI_BYTE, 0, MPI_COMM_WORLD);
    memset(sliced + rank * MIB, 3 + rank, MIB);
    for (int root = 0; root < 2; root++)
        MPI_Bcast(sliced + root * MIB, MIB, MPI_BYTE, root, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize() + (table[MIB - 1] != 1);
}
END
mpicc.openmpi -g app.c -o app
record -- hlsrun -n 2 ./app
expect_match 'node\(table\)$' text
expect_match 'node\(fixed\)$' text
expect_match 'node\(sliced\) concurrent$' text
expect_equal 2 "$(grep -c 'Read it in a single' text)"
expect_equal 1 "$(grep -c 'must stay outside every single' text)"

sed "$(line_of table app.c)a $(grep 'node(table)' text)
     $(line_of read app.c)i $(grep 'single(table)' text)" app.c >advised.c
hlscc advised.c -o advised
expect_status 0 hlsrun --check -n 2 ./advised
