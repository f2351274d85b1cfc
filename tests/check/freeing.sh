#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# One rank may free a shared block without harm to the others. A second one is stopped.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >program.c <<'EOF'
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
static char **rows;
#pragma hls node(rows)
static void fill(size_t size, char value) {
#pragma hls single(rows)
    {
        rows = malloc(sizeof *rows);
        rows[0] = memset(malloc(size), value, size);
    }
}
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    size_t size = atol(argv[2]);
    fill(size, 1);
    char *row = rows[0];
    if (strcmp(argv[1], "free") == 0)
        free(row); // freed
    if (strcmp(argv[1], "realloc") == 0)
        assert(realloc(row, size + 1)); // reallocated
    for (char turn = 1; strcmp(argv[1], "one") == 0 && turn < 10; turn++) {
        if (rank == 0) {
            free(rows[0]);
            free(rows);
        }
        MPI_Barrier(MPI_COMM_WORLD);
#pragma hls single(rows)
        free(memset(malloc(size), 0, size));
        assert(rows[0][0] == turn && rows[0][size - 1] == turn);
        fill(size, turn + 1);
    }
    return MPI_Finalize();
}
EOF
hlscc -g program.c -o program

for size in 24 100000; do
    for call in free:freed realloc:reallocated; do
        line=$(grep -n "// ${call#*:}$" program.c | cut -d: -f1)
        message="${call#*:} a heap block of 'rows' at program.c:$line .* in a 'single\(rows\)'"
        expect_status 1 hlsrun -n 3 ./program "${call%:*}" "$size"
        expect_match "^hlsrun: rank . $message" err
        expect_status 1 hlsrun -n 3 --check ./program "${call%:*}" "$size"
        expect_match "^hlsrun: ranks .[-,]. $message" err
    done
    expect_status 0 hlsrun -n 3 ./program one "$size"
done

# Each block goes once the variable has let go of it, and counts with the size that was asked for.
expect_status 0 hlsrun -n 3 --report ./program one $((9 << 20))
expect_match '^  rows +node +8 B +18.0 MiB +1 +default +36.0 MiB$' err
