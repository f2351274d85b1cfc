// SPDX-License-Identifier: GPL-3.0-or-later
// C += A B, where each rank owns a few rows of A and C, and the square matrix B is common. One copy
// of B may fit the last cache where one per rank does not. Each rank does the same work however
// many there are, so one rank alone is the ideal.
//
//     matrix [B_KIB [UPDATED [STEPS]]]       With UPDATED = 1, B changes before each step.
//
// There is a B per node; with -DPER_CACHE, per last cache; built with mpicc, per rank.
#include "app.h"

#include <math.h>

enum {
    ROWS = 4,
    LARGEST_KIB = 1 << 19,
    LARGEST_ORDER = 8192
};

static double *b;
#ifdef PER_CACHE
#pragma hls cache(b) level(llc)
#else
#pragma hls node(b)
#endif

static int order;
static bool updated;
static double a[ROWS][LARGEST_ORDER], c[ROWS * LARGEST_ORDER];

// Whole numbers, so that sums are exact, in a pattern that gives the product a closed form.
static void fill_b(long version) {
    for (int k = 0; k < order; k++)
        for (int j = 0; j < order; j++)
            b[k * order + j] = k + 2 * j + (double)version;
}

static void fill_a(void) {
    for (int i = 0; i < ROWS; i++)
        for (int k = 0; k < order; k++)
            a[i][k] = (double)(scramble((rank * ROWS + i) * order + k) >> 60);
}

static void multiply(long step) {
    if (updated) {
#pragma hls single(b)
        fill_b(step);
    }
    for (int i = 0; i < ROWS; i++)
        for (int k = 0; k < order; k++)
            for (int j = 0; j < order; j++)
                c[i * order + j] += a[i][k] * b[k * order + j];
}

static void check(long steps) {
    double products = (double)steps + 1, mean_version = updated ? (double)steps / 2 : 0;
    for (int i = 0; i < ROWS; i++) {
        double sum = 0, moment = 0;
        for (int k = 0; k < order; k++) {
            sum += a[i][k];
            moment += a[i][k] * k;
        }
        for (int j = 0; j < order; j++)
            require(c[i * order + j] == products * (moment + sum * (2 * j + mean_version)),
                    "the product equals its closed form");
    }
}

int main(int argc, char **argv) {
    start();
    size_t bytes = argument(argc, argv, 1, "B_KIB", 1, LARGEST_KIB, 8192) << 10;
    updated = argument(argc, argv, 2, "UPDATED", 0, 1, 0);
    long steps = argument(argc, argv, 3, "STEPS", 1, 100000, 100);
    order = (int)sqrt((double)bytes / sizeof *b);

#pragma hls single(b)
    {
        b = allocate_huge_pages(bytes);
        fill_b(0);
    }

    fill_a();
    run_timed(multiply, steps);
    check(steps);
    report(c, ROWS * sizeof *c * order);

#pragma hls single(b)
    free(b);
    return MPI_Finalize();
}
