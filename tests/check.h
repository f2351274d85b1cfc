// SPDX-License-Identifier: GPL-3.0-or-later
// Assertions for the self-checking programs. A failure aborts, which ends the whole job.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_equal(1, !!(condition), #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(expected, actual) \
    check_equal((long long)(expected), (long long)(actual), #actual, __FILE__, __LINE__)

static inline void check_equal(long long expected, long long actual, const char *text,
                               const char *file, int line) {
    if (expected == actual)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, actual, expected);
    abort();
}

// SplitMix64, so that a seed gives the same sequence on every rank and under every MPI.
static inline unsigned random_below(unsigned long long *state, unsigned bound) {
    unsigned long long mixed = *state += 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9ULL;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebULL;
    return (unsigned)((mixed ^ (mixed >> 31)) % bound);
}
