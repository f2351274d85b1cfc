#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each miss goes to its object and slice, whoever makes the access, and regions leave out the rest.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <hls.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#define MIB (1 << 20)
char global[4 * MIB], from[4 * MIB], to[4 * MIB], warm[MIB / 4], threaded[4 * MIB];

__attribute__((noipa)) static void sweep(volatile char *data, size_t size, int rounds) {
    while (rounds--)
        for (size_t i = 0; i < size; i += 64)
            data[i];
}

__attribute__((noipa)) static void use_stack(void) {
    char local[2 * MIB];
    sweep(local, sizeof local, 3);
}

int main(int argc, char **argv) {
    volatile size_t size = sizeof to;
    MPI_Init(&argc, &argv);
    char *heap = calloc(16, MIB); // heap
    sweep(global, sizeof global, 2);
    if (argc > 1)
        hls_profile_start();
    sweep(heap, 16 * MIB, 1);
    sweep(heap + 4 * MIB, 2 * MIB, 20);
    if (argc > 1)
        hls_profile_stop();
    memcpy(to, from, size);
    use_stack();
    sweep(warm, sizeof warm, 50);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++)
        sweep(threaded + i * 2 * MIB, 2 * MIB, 1);
    return MPI_Finalize();
}
END
readonly LINES_PER_MIB=16384 MACHINE='l3:2(size=1048576) core:1 pu:1'
heap=app.c:$(line_of heap app.c)

# expect_misses NAME MIB: each of two ranks missed so much.
expect_misses() {
    expect_near 1 $((2 * $2 * LINES_PER_MIB)) "$(misses_of "$1")" "$1"
}

hlscc -O2 -fopenmp --profile app.c -o app
record --cache -- hlsrun -n 2 --topology "$MACHINE" ./app
expect_misses global 8
expect_misses "$heap" 56
expect_misses 'locals of use_stack' 6
expect_misses threaded 4
expect_equal $((2 * LINES_PER_MIB / 4)) "$(misses_of warm)"
expect_equal 'from:8:0 to:0:8' "$(query "
    SELECT name, (loads + 999) / $LINES_PER_MIB, (stores + 999) / $LINES_PER_MIB
    FROM misses JOIN objects ON id = object WHERE name IN ('from', 'to') ORDER BY name")"
expect_match 'simulated: 1 set in 16, scaled up, over the whole run' text
expect_match '75% of them in 2.0 MiB within \[4194304:6291456\]' text
expect_equal true "$(hlsprof report --json run.db |
    jq '.objects[0].misses | .loads == (.slices | map(.loads) | add)')"

record --cache --share -- hlsrun -n 2 --topology "$MACHINE" ./app region
expect_match 'in the marked regions' text
expect_match '^What to share' text
expect_misses "$heap" 56
expect_misses '*' 56

expect_status 0 hlsrun -n 2 ./app region

hlscc -O2 -g -fopenmp app.c -o app
record --cache -- hlsrun -n 2 --topology "$MACHINE" ./app
expect_match "only library copies were counted; build with 'hlscc --profile'" err
expect_misses to 4
