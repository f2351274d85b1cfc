#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Pointers are followed through files, libraries, structures, wrappers and callbacks.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >memory.c <<'C'
#include <stdlib.h>
double *doubles(long count) {
    return malloc(count * sizeof(double));
}
C
cat >kernels.c <<'C'
double at(const double *array, int index) { return array[index]; }
double total(const double *array, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += at(array, i);
    return sum;
}
double halves(const double *array, int count) {
    return count < 64 ? total(array, count) : halves(array, count / 2);
}
C
cat >main.c <<'C'
#include <stdlib.h>
double *doubles(long), at(const double *, int), total(const double *, int), halves(const double *, int);
enum { N = 1 << 18 };
struct fields { double *hot, *cold; };
static double (*const methods[])(const double *, int) = {total, halves};
int main(int argc, char **argv) {
    struct fields *fields = malloc(sizeof *fields);
    fields->hot = doubles(N);
    fields->cold = doubles(2 * N);
    double *gathered, *threaded = calloc(argc, N), sum = total(fields->cold, N);
    if (posix_memalign((void **)&gathered, 64, 8 * N)) abort();
    for (int step = 0; step < 2; step++) sum += methods[argc % 2](fields->hot, N);
    for (int i = 0; i < N; i++) sum += at(gathered, rand() % N);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < N / 8; i++) threaded[i] = sum;
    return threaded[0] == 7;
}
C
hlscc --analyze -O2 -c memory.c
hlscc --analyze -O2 -shared -fPIC kernels.c -o libkernels.so
hlscc --analyze -O2 -fopenmp main.c memory.o -L. -lkernels -Wl,-rpath,"$PWD" -o app
advise --static app libkernels.so --memory memories.csv
expect_score 'memory.c:3 > main.c:8' 1 2400 2 2/0/0 0/0/0
expect_score 'memory.c:3 > main.c:9' 2 160 1 1/0/0 0/0/0
expect_score main.c:10 2 64 1 0/0/0 1/0/0
expect_score main.c:11 2 20 1 0/0/1 0/0/0
expect_match ' 4.0 MiB  memory.c:3 > main.c:9$' out
expect_match ' \?  main.c:10$' out
expect_placed {'memory.c:3 > main.c:'{8,9},main.c:11}' @ high_bw'
expect_all_lines_match ./app
expect_error 'main was not analysed' hlsprof advise --static libkernels.so
