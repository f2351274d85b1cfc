// SPDX-License-Identifier: GPL-3.0-or-later
// kernels KERNEL N M P COPIES RUNS FLUSHED_BYTES
//
// Each rank makes COPIES of the problem, drives them out of the caches, and solves the first RUNS.
// A job with no runs thus shows all the traffic that is not the kernel's.
#include "include/hls.h"
#include "tools/kernels/kernels.h"

#include <err.h>
#include <mpi.h>
#include <stdlib.h>

static void gemm(size_t n, const double *a, const double *b, double *c) {
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    }
}

static void gemv(struct problem problem, const double *a, const double *x, double *y) {
    for (size_t i = 0; i < problem.m; i++) {
        double sum = 0;
        for (size_t k = 0; k < problem.n; k++)
            sum += a[i % problem.p * problem.n + k] * x[k];
        y[i] = sum;
    }
}

// The stores are volatile, or the plain copy would become a memcpy that bypasses the cache.
static void resort(size_t n, size_t row_step, size_t column_step, const double *in,
                   volatile double *out) {
    for (size_t plane = 0; plane < n; plane++, out += 2 * n * n) {
        for (size_t row = 0; row < n; row++) {
            for (size_t column = 0; column < n; column++, in += 2) {
                out[2 * (row * row_step + column * column_step)] = in[0];
                out[2 * (row * row_step + column * column_step) + 1] = in[1];
            }
        }
    }
}

__attribute__((noinline)) static void solve(struct problem problem, const double *in, double *out) {
    size_t n = problem.n;
    if (problem.kernel == GEMM)
        gemm(n, in, in + n * n, out);
    else if (problem.kernel == GEMV)
        gemv(problem, in + n, in, out);
    else if (problem.kernel == COPY)
        resort(n, n, 1, in, out);
    else
        resort(n, 1, n, in, out);
}

static double *make_doubles(size_t count) {
    volatile double *values = malloc(count * sizeof *values);
    if (!values)
        err(EXIT_FAILURE, "cannot have %zu doubles", count);
    for (size_t i = 0; i < count; i++)
        values[i] = 1;
    return (double *)values;
}

int main(int argc, char **argv) {
    size_t numbers[7];
    if (argc != 1 + sizeof numbers / sizeof *numbers)
        errx(EXIT_FAILURE, "this program is for 'hlsprof validate'");
    for (int i = 1; i < argc; i++)
        numbers[i - 1] = strtoul(argv[i], NULL, 10);
    struct problem problem = {numbers[0], numbers[1], numbers[2], numbers[3]};
    size_t copies = numbers[4], runs = numbers[5];
    size_t size = input_size(problem) + output_size(problem);
    MPI_Init(&argc, &argv);
    double *data = make_doubles(copies * size);
    MPI_Barrier(MPI_COMM_WORLD);
    double *flusher = make_doubles(numbers[6] / sizeof *flusher);
    MPI_Barrier(MPI_COMM_WORLD);
    hls_profile_start();
    for (size_t run = 0; run < runs; run++)
        solve(problem, data + run * size, data + run * size + input_size(problem));
    hls_profile_stop();
    MPI_Barrier(MPI_COMM_WORLD);
    free(flusher);
    free(data);
    return MPI_Finalize();
}
