#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `patch` sees the effects that a parameter, a pointer, a macro or a wrapper hides from a statement.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

cat >app.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#define N 20000 /* of each rank */ // at random
#define TALLY(x) (tally += (x))
#define STEP(x) (++(x))
#define OFFSET (10 * rank)
#define NOISE() mrand48()
double scratch[N], shifted[N], pointed[N], tallied[N], stepped[N], wrapped[N], related[N], scaled[N];
struct totals {
    double sum;
};
static double uniform(void) {
    return rand() / (double)RAND_MAX;
}
static int times(int factor, int i) {
    return factor * i;
}
static double work(int who) {
    int start = who;
    for (int i = 0; i < N; i++)
        scratch[i] = start + i;
    double seen = scratch[1];
    for (int i = 0; i < N; i++)
        scratch[i] = 1;
    return seen;
}
static void build(struct totals *totals) {
    for (int i = 0; i < N; i++) {
        pointed[i] = 2 * i;
        totals->sum++;
    }
}
int main(void) {
    int rank, tally = 0, steps = 0;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double seen = work(rank + 1);
    for (int i = 0; i < N; i++)
        shifted[i] = OFFSET + i;
    double first = shifted[0];
    for (int i = 0; i < N; i++)
        shifted[i] = 3;
    struct totals totals = {0}, *pointer = &totals;
    build(pointer);
    for (int i = 0; i < N; i++)
        tallied[i] = TALLY(4);
    for (int i = 0; i < N; i++)
        stepped[i] = STEP(steps);
    for (int i = 0; i < N; i++)
        wrapped[i] = uniform();
    for (int i = 0; i < N; i++)
        related[i] = drand48();
    for (int i = 0; i < N; i++)
        scaled[i] = times(5, i);
    MPI_Barrier(MPI_COMM_WORLD);
    printf("%d: %g %g %g %d %d %g %ld\n", times(rank, 1), seen, first, totals.sum, tally, steps,
           uniform(), NOISE());
    return MPI_Finalize();
}
END
port mpicc.openmpi hlscc app.c
expect_equal 'scaled stepped' "$(shared)"
expect_added '#pragma hls single(stepped) copyprivate(steps)'
expect_left_alone scratch 'uses start, which may differ'
expect_left_alone shifted 'uses OFFSET, which may differ'
expect_left_alone pointed 'the local totals, through totals'
expect_left_alone tallied 'changes tally, in TALLY'
expect_left_alone wrapped 'draws random numbers'
expect_left_alone related 'draws random numbers'

# A wrapper that only the table's loop calls is no obstacle.
cat >alone.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
double table[20000];
static double uniform(void);
int main(void) {
    MPI_Init(0, 0);
    for (int i = 0; i < 20000; i++)
        table[i] = uniform();
    printf("%g %ld\n", table[9], lrand48());
    return MPI_Finalize();
}
static double uniform(void) {
    return rand() / (double)RAND_MAX;
}
END
port mpicc.openmpi hlscc alone.c
expect_equal table "$(shared)"

# The run shows only one of the two stores, as when the optimiser has merged them.
cat >arms.c <<'END'
#include <mpi.h>
#include <stdio.h>
enum { N = 20000 };
double table[3 * N];
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = rank * N; i < (rank + 1) * N; i++)
        if (argc > 1)
            table[i] = 1;
        else
            table[i] = i;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, table, N, MPI_DOUBLE, MPI_COMM_WORLD);
    printf("%g\n", table[N + 1]);
    return MPI_Finalize();
}
END
port mpicc.openmpi hlscc arms.c
expect_added '#pragma hls node(table) concurrent'
