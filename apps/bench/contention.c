// SPDX-License-Identifier: GPL-3.0-or-later
// contention count|sum|dot KIB: repeats the kernel on so much data per rank for half a second, and
// prints the microseconds of a pass.
#include "apps/bench/measure.h"

#define SECONDS 0.5

static long *values;
static size_t length;
static volatile long result;

static void count_step(long number) {
    long count = 0;
    for (size_t i = 0; i < length; i++)
        count += values[i] == number;
    result = count;
}

static void sum_step(long number) {
    for (size_t i = 0; i < length; i++)
        number += values[i];
    result = number;
}

static void dot_step(long number) {
    for (size_t i = 0; i < length / 2; i++)
        number += values[i] * values[length / 2 + i];
    result = number;
}

int main(int argc, char **argv) {
    start();
    require(argc == 3, "a kernel and a size are given");
    length = (strtoul(argv[2], NULL, 10) << 10) / sizeof *values;
    values = calloc(length, sizeof *values);
    require(values, "there is memory");
    for (size_t i = 0; i < length; i++)
        values[i] = 1;
    bool is_count = strcmp(argv[1], "count") == 0, is_sum = strcmp(argv[1], "sum") == 0;
    struct trial trial = {argv[1], "-", 0, 1,
                          .step = is_count ? count_step
                                  : is_sum ? sum_step
                                           : dot_step};
    long last = measure(&trial, SECONDS);
    require(result == (is_count ? 0 : last + (long)length / (is_sum ? 1 : 2)), argv[1]);
    return MPI_Finalize();
}
