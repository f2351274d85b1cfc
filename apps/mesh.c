// SPDX-License-Identifier: GPL-3.0-or-later
// A mesh update in which every cell looks up a common table at a random place. One copy of the
// table may fit the last cache where one per rank does not. Each rank does the same work however
// many there are, so one rank alone is the ideal.
//
//     mesh [TABLE_KIB [UPDATED [STEPS]]]     With UPDATED = 1 the table changes before each step.
//
// There is a table per node; with -DPER_CACHE, per last cache; built with mpicc, per rank.
#include "app.h"

enum {
    CELLS = 1 << 17
};

static double *table;
#ifdef PER_CACHE
#pragma hls cache(table) level(llc)
#else
#pragma hls node(table)
#endif

static int entries;
static bool updated;
static double mesh[CELLS];

// Whole numbers, so that sums are exact.
static double entry(int index, long version) {
    return index + (double)version;
}

static void fill_table(long version) {
    for (int i = 0; i < entries; i++)
        table[i] = entry(i, version);
}

static int index_for(int cell, long step) {
    uint64_t random = scramble((step * ranks + rank) * CELLS + cell) >> 32;
    return (int)(random * entries >> 32);
}

static void advance(long step) {
    if (updated) {
#pragma hls single(table)
        fill_table(step);
    }
    for (int cell = 0; cell < CELLS; cell++)
        mesh[cell] += table[index_for(cell, step)];
}

static void check(long steps) {
    for (int cell = 0; cell < CELLS; cell++) {
        double sum = 0;
        for (long step = 0; step <= steps; step++)
            sum += entry(index_for(cell, step), updated ? step : 0);
        require(mesh[cell] == sum, "each cell holds the sum of its entries");
    }
}

int main(int argc, char **argv) {
    start();
    size_t bytes = argument(argc, argv, 1, "TABLE_KIB", 1, 1 << 22, 8192) << 10;
    updated = argument(argc, argv, 2, "UPDATED", 0, 1, 0);
    long steps = argument(argc, argv, 3, "STEPS", 1, 1000000, 100);
    entries = (int)(bytes / sizeof *table);

#pragma hls single(table)
    {
        table = allocate_huge_pages(bytes);
        fill_table(0);
    }

    run_timed(advance, steps);
    check(steps);
    report(mesh, sizeof mesh);

#pragma hls single(table)
    free(table);
    return MPI_Finalize();
}
