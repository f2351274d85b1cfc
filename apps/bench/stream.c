// SPDX-License-Identifier: GPL-3.0-or-later
// A plain STREAM triad on OpenMP, as the yardstick for `hlsinfo --measure`. Prints MiB/s.
#include <omp.h>
#include <stdio.h>

enum {
    COUNT = 1 << 25,
    PASSES = 10
};

static double a[COUNT], b[COUNT], c[COUNT];

int main(void) {
#pragma omp parallel for
    for (long i = 0; i < COUNT; i++) {
        a[i] = 0;
        b[i] = 1;
        c[i] = 2;
    }
    double best = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        double start = omp_get_wtime();
#pragma omp parallel for
        for (long i = 0; i < COUNT; i++)
            a[i] = b[i] + 3.0 * c[i];
        double rate = 3.0 * sizeof a / (1 << 20) / (omp_get_wtime() - start);
        best = rate > best ? rate : best;
    }
    printf("%.0f\n", best);
    return a[COUNT / 2] != 7;
}
