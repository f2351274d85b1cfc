// SPDX-License-Identifier: GPL-3.0-or-later
// equal CASE MIB STEPS: ways to fill and use memory that are hard for automatic sharing.
//
//   rows         builds a table of 8 KB rows, and sums it
//   private      sweeps an array that differs between ranks
//   lookups      follows random indices through a table on huge pages, and prints their time
//   rewritten    writes equal data over one array, again and again
//   temporaries  does the same with a new array each time
#include "../app.h"

enum {
    ROW_LENGTH = 1000,
    LOOKUPS_PER_STEP = 1 << 20
};

static uint64_t **rows;
#pragma hls node(rows)

static size_t length;
static uint64_t *table, sum;

static uint64_t *fill(uint64_t *words, size_t count, uint64_t first) {
    require(words != NULL, "there is memory for the table");
    for (size_t i = 0; i < count; i++)
        words[i] = scramble(first + i);
    return words;
}

static void add_up(const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        sum += words[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign): `fill` has set them.
}

static void build_rows(void) {
    rows = malloc(length / ROW_LENGTH * sizeof *rows);
    require(rows != NULL, "there is memory for the table");
    for (size_t row = 0; row < length / ROW_LENGTH; row++)
        rows[row] = fill(malloc(ROW_LENGTH * sizeof **rows), ROW_LENGTH, row * ROW_LENGTH);
}

static void step_rows(long step) {
    if (step == 0) {
#pragma hls single(rows)
        build_rows();
    }
    for (size_t row = 0; row < length / ROW_LENGTH; row++)
        add_up(rows[row], ROW_LENGTH);
}

static void step_private(long step) {
    if (step == 0)
        table = fill(malloc(length * sizeof *table), length, rank * length);
    for (size_t i = 1; i < length; i++)
        table[i - 1] += table[i] >> 1;
    sum += table[step];
}

static void step_lookups(long step) {
    if (step == 0)
        table = fill(allocate_huge_pages(length * sizeof *table), length, 0);
    for (uint64_t i = 0; i < LOOKUPS_PER_STEP; i++)
        sum += table[(scramble((step * ranks + rank) * LOOKUPS_PER_STEP + i) >> 32) * length >> 32];
}

static void step_rewritten(long step) {
    table = fill(table ?: malloc(length * sizeof *table), length, step * length);
    for (int pass = 0; pass < 4; pass++)
        add_up(table + pass, length - pass);
}

static void step_temporaries(long step) {
    step_rewritten(step);
    free(table);
    table = NULL;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*step)(long);
    } cases[] = {{"rows", step_rows},
                 {"private", step_private},
                 {"lookups", step_lookups},
                 {"rewritten", step_rewritten},
                 {"temporaries", step_temporaries}};
    start();
    length = (argument(argc, argv, 2, "MIB", 1, 1 << 14, 128) << 20) / sizeof *table;
    long steps = argument(argc, argv, 3, "STEPS", 1, 100000, 1);
    void (*step)(long) = NULL;
    for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++)
        step = strcmp(argv[1], cases[i].name) == 0 ? cases[i].step : step;
    require(step != NULL, "the first argument names a case");
    run_timed(step, steps);
    report(&sum, sizeof sum);
    return MPI_Finalize();
}
