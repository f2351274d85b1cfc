#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ranks that write the same bytes of concurrent data stop the job, however their speeds differ.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O2 <<'EOF'
#include <sys/file.h>
enum { N = 1 << 16 };
static double table[N], second[N], total, *block;
static int counts[4];
#pragma hls node(table, second, total, block, counts) concurrent
static void fill(double *values, int overshoot) {
    for (int i = rank * N / size; i < (rank + 1) * N / size + (rank == 1) * overshoot; i++)
        values[i] = i; // boundary
}
static void share(void) {
    for (int root = 0; root < size; root++)
        MPI_Bcast(table + root * N / size, N / size, MPI_DOUBLE, root, MPI_COMM_WORLD);
}
static void run(void) {
#pragma hls single(block)
    block = malloc(sizeof table);
    fill(table, 0);
    share();
    if (rank % 2) usleep(20000);
    CASE(refill) if (rank == 2) table[rank * N / size] = 0, *(volatile double *)table = 1; // refill
    MPI_Barrier(MPI_COMM_WORLD);
    CASE(late) for (int round = 0; round < 20000; round++) {
        table[rank * N / size] = round;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (rank % 2) usleep(20000);
    // Without keys, a rank that loses its core in a store leaves that page open to the others.
    int turn = open("program.c", O_RDONLY);
    if (getenv("WITHOUT_KEYS")) flock(turn, LOCK_EX);
    CASE(late) for (int i = 0; i < N; i++) table[i] -= 1; // late
    CASE(rescale) for (int i = 0; i < N; i++) table[i] /= 2; // rescale
    CASE(clear) memset(table, 0, sizeof table); // clear
    CASE(heap) for (int i = 0; i < N; i++) block[i] = 0; // heap
    CASE(sum) total += rank; // sum
    CASE(count) counts[1]++; // count
    fill(table, strcmp(getenv("CASE"), "boundary") == 0);
    CASE(after) for (int i = 0; i < N; i++) table[i] *= 3; // after
    CASE(other) for (int i = 0; i < N; i++) second[i] += 1; // other
    close(turn);
    MPI_Barrier(MPI_COMM_WORLD);
}
EOF

stop_each() {
    local -r same='wrote to the same bytes of' remedy="as another rank at .* into a 'single'"
    expect_stop rescale "$same 'table' $remedy"
    expect_stop clear "$same 'table' $remedy"
    expect_stop heap "$same a heap block of 'block' $remedy"
    expect_stop sum "$same 'total' $remedy"
    expect_stop count "$same 'counts' $remedy"
    expect_stop other "$same 'second' $remedy"
    # Either of the two writes may come second.
    CASE=after expect_error "$same 'table' $remedy" hlsrun -n 4 ./program
    expect_stop refill "wrote to 'table' at .* still read what MPI_Bcast gave them; put a 'barrier'"
    expect_stop boundary "$same 'table' $remedy" --check
    CASE=none expect_status 0 hlsrun -n 4 ./program
}
each_way stop_each

# The rounds before it use up the time that the checks allow themselves. MPICH does not yield when
# idle, and would take a time slice for each.
if grep -qw ospke /proc/cpuinfo && [[ ${SITE-} != mpich ]]; then
    expect_stop late "wrote to the same bytes of 'table'"
fi
