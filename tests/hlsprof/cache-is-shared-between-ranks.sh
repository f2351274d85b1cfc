#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# One copy of a table fits a cache in which a copy per rank does not, unless each has its own cache.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <mpi.h>
volatile char table[768 << 10];
#ifdef SHARED
#pragma hls node(table)
#endif

int main(void) {
    MPI_Init(NULL, NULL);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < sizeof table; i += 64) {
            table[i];
            if (i % (64 << 10) == 0)
                MPI_Barrier(MPI_COMM_WORLD);
        }
    }
    return MPI_Finalize();
}
END
readonly LINES=$((768 * 16))
hlscc -O2 --profile app.c -o private
hlscc -O2 --profile -DSHARED app.c -o shared

record --cache -- hlsrun -n 2 --topology 'l3:1(size=1048576) core:2 pu:1' ./private
expect_near 5 $((20 * LINES)) "$(misses_of table)" 'two copies'
expect_match 'Level 3: 1.0 MiB, 16 ways, for 2 ranks' text

record --cache -- hlsrun -n 2 --topology 'l3:2(size=1048576) core:1 pu:1' ./private
expect_near 5 $((2 * LINES)) "$(misses_of table)" 'two caches'

# Two ranks that reach a line at the same moment may both miss it.
record --cache -- hlsrun -n 2 --topology 'l3:1(size=1048576) core:2 pu:1' ./shared
(($(misses_of table) >= LINES && $(misses_of table) <= 2 * LINES)) || fail "$(cat text)"
expect_equal 1:1:2 "$(query "SELECT shared, copies, line FROM objects WHERE name = 'table'")"

expect_error 'no cache to simulate.*--cache-size' \
    hlsprof record --cache -- hlsrun -n 2 --topology 'core:2 pu:1' ./private
