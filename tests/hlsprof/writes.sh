#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --writes finds each statement that changes an object, and the program does not notice.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
enum { N = 1 << 19 };
double *table, parts[N], loaded[N];
int count, own, ends[2];
struct stat status;

int main(int argc, char **argv) {
    count = N; // count
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    own = rank; // own
    table = malloc(N * sizeof *table); // allocate
    memset(table, 0, N * sizeof *table); // clear
    for (int i = 0; i < N; i++)
        table[i] = i; // fill
    for (int i = N - 1; i >= 0; i--)
        table[i] = i; // descend
    table[1] = -3; // first
    table[N - 1] = -1; // last
    table[N - 2000] = -2; // late
    for (int round = 0; round < 3; round++) {
        for (int i = rank * N / 2; i < (rank + 1) * N / 2; i++)
            parts[i] = i + round; // part
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, parts, N / 2, MPI_DOUBLE, MPI_COMM_WORLD); // gather
    }
    for (unsigned i = 0, at = 0; i < 8 * N; i++)
        parts[(at = at * 1664525 + 1013904223) % N] += 1; // scatter
    if (rank == 0)
        assert(fread(loaded, 1, sizeof loaded, fopen("data", "r")) == sizeof loaded); // read
    MPI_Bcast(loaded, N, MPI_DOUBLE, 0, MPI_COMM_WORLD); // broadcast
    assert(stat("data", &status) == 0 && pipe(ends) == 0);
    if (fork() == 0)
        _exit(table[5] = own = 0);
    assert(wait(&own) > 0 && own == 0);
    own = rank;
    assert(table[7] == 7 && table[N - 1] == -1 && parts[N - 1] == N + 9);
    if (argc > 1)
        *(volatile char *)"constant" = 1;
    free(table); // free
    return MPI_Finalize();
}
END
head -c $((8 << 19)) /dev/urandom >data

# changes OBJECT: each line with its action, ranks, same_start, rounds and is_equal.
changes() {
    query "SELECT DISTINCT frames.line, action, ranks, same_start, rounds, is_equal
           FROM writes JOIN objects ON id = object JOIN frames ON frames.stack = writes.stack
           WHERE name = '$1' AND function = 'main' ORDER BY 1, 2"
}
at() {
    line_of "$1" app.c
}

mpicc.openmpi -g app.c -o app
record --share --writes -- hlsrun -n 2 ./app
expect_equal "$(at count):write:2:1:1:1" "$(changes count)"
expect_match "^$(at own):write:2:1:1:0 " <(changes own)
expect_equal "$(at allocate):write:2:1:1:1" "$(changes table)"
expect_equal "$(at allocate):allocate:2:1:1:1 $(at clear):write:2:1:1:1 $(at fill):write:2:1:1:1 \
$(at descend):write:2:1:1:1 $(at first):write:2:1:1:1 \
$(at last):write:2:1:1:1 $(at late):write:2:1:1:1 $(at free):free:2:1:1:1" \
    "$(changes "app.c:$(at allocate)")"
expect_match "^$(at part):write:2:0:3:1 ($(at gather):receive:[^ ]* )+$(at scatter):write:2:1:1:1$" \
    <(changes parts)
expect_match "^$(at read):write:1:1:1:1( $(at broadcast):receive:1:[^ ]*)+$" <(changes loaded)
expect_equal "$PWD/app.c" "$(query 'SELECT file FROM sources')"

expect_status 139 hlsprof record --writes -o crash.db -- hlsrun -n 2 ./app crash
