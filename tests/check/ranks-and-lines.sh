#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each guilty line is named once, with its ranks, and its writes still happen.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -fno-builtin <<'EOF'
static int table[2000], counter = 5, slices[8], local;
#pragma hls node(table, counter)
#pragma hls node(slices) concurrent
#pragma hls core(local)
static void run(void) {
    slices[rank] = rank;
#pragma hls single(table)
    table[0] = counter++;
    IN_TURN {
        counter++; // ranks 0-4 wrote to 'counter'
        if (rank != 2 && rank != 3)
            table[1] = 1, table[2] = 2; // ranks 0-1,4 wrote to 'table'
        if (rank == 3)
            table[3] = 3; // rank 3 wrote to 'table'
        for (int i = 0; i < 100 && rank == 2; i++)
            table[i] = i; // rank 2 wrote to 'table'
        if (rank == 1)
            memset(table, 0, sizeof table); // rank 1 wrote to 'table'
    }
    assert(counter == 11 && table[99] == 99);
    IN_TURN if (rank == 4) {
#pragma hls single(local) nowait
        local = 1;
        local = 2; // rank 4 wrote to 'local'
    }
}
EOF
expect_status 1 hlsrun -n 5 --topology 'core:5 pu:1' --check ./program
expect_findings
expect_no_match 'Assertion' err
