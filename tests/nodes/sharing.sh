#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each host has its own copy, which a broadcast fills once. Under plain mpirun each rank has.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

cat >table.c <<'END'
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
static char table[16 << 20];
static int filler;
#pragma hls node(table, filler)
int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma hls single(table, filler)
    table[sizeof table - 1] = 7 + (filler = rank);
    MPI_Bcast(table, sizeof table, MPI_CHAR, 0, MPI_COMM_WORLD);
    assert(table[sizeof table - 1] == 7);
    printf("%d:%d\n", rank, filler);
    return MPI_Finalize();
}
END
hlscc table.c -o table

expect_status 0 "$TESTS/two-nodes" --shell sh -c \
    'hlsrun --host nodeA:2,nodeB:3,nodeC:1 --report ./table && cat /proc/net/dev >traffic'
expect_equal '0:0 1:0 2:2 3:2 4:2 5:5' "$(sort out | paste -sd' ')"
# In whole tables, since TCP sends some bytes twice on a busy machine.
expect_equal 2 "$(awk '$1 == "lo:" { print int($2 / 2^24) }' traffic)"
expect_match 'summed over 6 ranks on 3 nodes' err
expect_match '^  table +3 +48.0 MiB$' err
expect_match "saved in the job: 48.0 MiB \($((3 * (2 ** 24 + 4))) bytes\)" err

# Under mpirun, the processes of each node share.
SLOTS=2 expect_status 0 "$TESTS/two-nodes" -n 4 ./table
expect_equal '0:0 1:0 2:2 3:2' "$(sort out | paste -sd' ')"
