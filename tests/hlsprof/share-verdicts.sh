#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What is equal, what only seems so, and when it changed.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#define MIB (1 << 20)
struct link { struct link *next; const char *text; int (*function)(int); char load[64]; };

char constant[MIB], updated[MIB], gathered[3][MIB], own[MIB], one_byte_off[16 * MIB];
char half[2 * MIB], untouched[64 * MIB], sparse[64 * MIB], diverging[MIB];
struct link *list; // list
char *padded;      // padded
char *chosen, choices[2];

static void *block_of(int byte) {
    return memset(malloc(MIB), byte, MIB); // allocator
}

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memset(constant, 1, MIB), memset(updated, 2, MIB), memset(gathered[rank], 3 + rank, MIB);
    memset(own, 1 + rank, MIB), memset(diverging, 1, MIB), memset(sparse, 1, MIB);
    memset(one_byte_off, 1, 16 * MIB), one_byte_off[9 * MIB + 5001] = rank == 2;
    memset(half, 1, MIB), memset(half + MIB, 1 + rank, MIB);
    for (int i = 0; i < 1000; i++) {
        struct link *link = malloc(sizeof *link); // link
        link->next = list, link->text = "text", link->function = abs, list = link;
    }
    free(memset(malloc(50000), 1 + rank, 50000));
    padded = malloc(50000); // It has the leftovers of that block.
    memset(padded, 1, 40000);
    char **pointers = malloc(8192);
    for (int i = 0; i < 1024; i++)
        pointers[i] = &choices[rank % 2];
    void *local = block_of(1); // local
    void *private = block_of(1 + rank);
    for (int i = 0; i < 20; i++)
        free(block_of(1));

    MPI_Barrier(MPI_COMM_WORLD); // first
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, gathered, MIB, MPI_BYTE, MPI_COMM_WORLD); // second
    MPI_Barrier(MPI_COMM_WORLD); // third
    memset(updated, 3, MIB), memset(diverging, rank, MIB);
    MPI_Barrier(MPI_COMM_WORLD); // fourth
    free(local), free(private);
    return MPI_Finalize();
}
END
at() {
    echo "app.c:$(line_of "$1" app.c)"
}

mpicc.openmpi -g app.c -o app
record -- hlsrun -n 3 ./app
expect_equal "$(at allocator) > $(at local):common $(at link):common app.c:30:common \
constant:common gathered:converges half:parts one_byte_off:parts sparse:common updated:common" \
    "$(verdicts)"

expect_match '^constant: saves 2.0 MiB \(1.0 MiB on each rank\)$' text
expect_match '^sparse: saves 2.0 MiB' text
expect_match "$(line_of list app.c):#pragma hls node\(list\) $(line_of padded app.c):.*node\(padded\)" \
    <(pragmas)
expect_match '^  2 smaller objects would save' text
expect_match '^        #pragma hls node\(gathered\) concurrent$' text
expect_match '^        #pragma hls single\(constant\)$' text
expect_match 'No common global points to it' text
expect_match "differed as late as on entering MPI_Allgather #2 at $(at second)" text
expect_match 'Equal bytes .*: \[0:1048576\]$' text
expect_match 'Equal bytes .*: \[0:9437184\] \[9699328:16777216\]$' text
expect_match 'evidence, not proof' text
sed -n '/^updated:/,/^$/p' text >entry
expect_match "between the start and MPI_Barrier #1 at $(at first)$" entry
expect_match "between MPI_Barrier #3 at $(at third) and MPI_Barrier #4 at $(at fourth)$" entry

hlsprof report run.db --json >run.json
expect_equal '["common",[1,4],"#pragma hls node(updated)"]' \
    "$(jq -c '.objects[] | select(.name == "updated").sharing | [.verdict, .changes, .pragma]' run.json)"
expect_equal 'block_of main' \
    "$(jq -r 'first(.objects[] | select(.sharing and .size == 1048576).stack // empty)
              | map(.function)[:2] | join(" ")' run.json)"

record -- hlsrun -n 1 ./app
expect_match 'one rank has nobody to share with' text
expect_no_output verdicts
