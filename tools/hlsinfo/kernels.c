// SPDX-License-Identifier: GPL-3.0-or-later
// Only the triad uses floating point. Integer sums can be vectorised, as they may be reordered.
#include "tools/hlsinfo/kernels.h"

#include "runtime/export.h"

#include <stdint.h>

// Knuth's generator, which visits every number below any power of two.
#define MULTIPLIER 6364136223846793005u
#define INCREMENT 1442695040888963407u

// Past the neighbouring line, which processors fetch unasked.
#define STRIDE (2 * HLS_CACHE_LINE / sizeof(uint64_t))
#define WORDS_PER_LINE (HLS_CACHE_LINE / sizeof(uint64_t))

static uint64_t sum(const uint64_t *words, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += words[i];
    return total;
}

static uint64_t sum_pairs(const uint64_t *first, const uint64_t *second, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += first[i] ^ second[i];
    return total;
}

static uint64_t sum_strided(const uint64_t *words, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i += STRIDE)
        total += words[i];
    return total;
}

// No address depends on a load, so the misses overlap as they do in a gather.
static uint64_t sum_random(const uint64_t *words, size_t count, uint64_t state) {
    uint64_t total = 0;
    for (size_t i = 0; i < count / STRIDE; i++) {
        state = state * MULTIPLIER + INCREMENT;
        total += words[(unsigned __int128)state * count >> 64];
    }
    return total ^ state;
}

// Not a value that memset could write, for that may bypass the caches.
static void fill(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = 1.1;
}

// STREAM's triad.
static void triad(double *restrict a, const double *restrict b, const double *restrict c,
                  size_t count) {
    for (size_t i = 0; i < count; i++)
        a[i] = b[i] + 3.0 * c[i];
}

size_t run_kernel(enum hls_figure figure, struct slice *slice) {
    const uint64_t *words = slice->start;
    double *values = slice->start;
    size_t count = slice->bytes / sizeof *words, half = count / 2, third = count / 3;
    switch (figure) {
    case HLS_WRITE:
        fill(values, count);
        break;
    case HLS_MIXED:
        triad(values, values + third, values + 2 * third, third);
        break;
    case HLS_STRIDED:
        slice->sink += sum_strided(words, count);
        return slice->bytes / STRIDE;
    case HLS_RANDOM:
        slice->sink += sum_random(words, count, slice->sink);
        return slice->bytes / STRIDE;
    case HLS_SAME_EXPRESSION:
        slice->sink += sum_pairs(words, words + half, half);
        break;
    case HLS_DIFFERENT_EXPRESSIONS:
        slice->sink += sum(words, half) ^ sum(words + half, half);
        break;
    default:
        slice->sink += sum(words, count);
    }
    return slice->bytes;
}

void lay_chain(struct slice *slice) {
    uint64_t *words = slice->start;
    size_t lines = 1;
    while (2 * lines * HLS_CACHE_LINE <= slice->bytes)
        lines *= 2;
    for (size_t line = 0; line < lines; line++)
        words[line * WORDS_PER_LINE] = (line * MULTIPLIER + INCREMENT) % lines * WORDS_PER_LINE;
    slice->sink = 0;
}

void follow_chain(struct slice *slice, size_t steps) {
    const uint64_t *words = slice->start;
    size_t position = slice->sink;
    while (steps--)
        position = words[position];
    slice->sink = position;
}
