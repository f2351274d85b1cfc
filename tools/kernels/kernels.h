// SPDX-License-Identifier: GPL-3.0-or-later
// Kernels whose traffic between memory and the last cache is known, after Barry, Jagode, Danalis
// and Dongarra. All counts are of doubles. A line that is written is first read.
#pragma once

#include <stddef.h>

enum kernel {
    GEMM,      // C = A B, with sides of n. All three must fit the cache.
    GEMV,      // y = A x, for m rows of n. Only p rows exist, and row i is row i mod p.
    COPY,      // The re-sorting loops of a 3D FFT, for n^3 complex numbers: a plain copy,
    TRANSPOSE, // and one that swaps the two inner axes. Two planes must fit the cache.
};

struct problem {
    enum kernel kernel;
    size_t n, m, p;
};

struct traffic {
    size_t reads, writes;
};

static inline size_t input_size(struct problem problem) {
    size_t n = problem.n;
    return problem.kernel == GEMM   ? 2 * n * n
           : problem.kernel == GEMV ? problem.p * n + n
                                    : 2 * n * n * n;
}

static inline size_t output_size(struct problem problem) {
    size_t n = problem.n;
    return problem.kernel == GEMM ? n * n : problem.kernel == GEMV ? problem.m : 2 * n * n * n;
}

static inline struct traffic traffic_of(struct problem problem) {
    size_t inputs = problem.kernel == GEMV ? (problem.m + 1) * problem.n : input_size(problem);
    return (struct traffic){inputs + output_size(problem), output_size(problem)};
}
