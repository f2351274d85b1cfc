// SPDX-License-Identifier: GPL-3.0-or-later
// A function reached through shared data runs with the calling rank's globals.
// ranks: 1 3
#include "tests/check.h"

#include <mpi.h>
#include <stdlib.h>

static int rank;
static int comparisons;

static int own_rank(void) {
    return rank;
}

static int compare(const void *left, const void *right) {
    comparisons++;
    return *(const int *)left - *(const int *)right;
}

struct methods {
    int (*rank)(void);
    int (*compare)(const void *, const void *);
    int (*of_libc)(int);
    int (*unset)(void);
};

static struct methods initialized = {own_rank, compare, abs, NULL};
static struct methods *allocated;
static void *untyped;
#pragma hls node(initialized, allocated, untyped)

__attribute__((noipa)) static void check_methods(const struct methods *methods) {
    CHECK(methods->rank() == rank && methods->rank == own_rank);
    CHECK(methods->of_libc(-2) == 2 && !methods->unset);
    int pair[] = {2, 1};
    comparisons = 0;
    qsort(pair, 2, sizeof *pair, methods->compare);
    CHECK(comparisons > 0);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma hls single(allocated, untyped)
    {
        allocated = malloc(sizeof *allocated);
        *allocated = initialized;
        untyped = (void *)own_rank;
    }
    struct methods copy = *allocated;
    check_methods(&initialized);
    check_methods(allocated);
    check_methods(&copy);
    CHECK(((int (*)(void))untyped)() == rank);
    CHECK(__atomic_load_n(&initialized.rank, __ATOMIC_ACQUIRE)() == rank);
    MPI_Finalize();
}
