// SPDX-License-Identifier: GPL-3.0-or-later
// Does one copy of a table fit the last cache better than one per rank? Times a mesh update that
// looks up a common table at random, and a product with a common matrix, over the table's size.
// Every rank does the same work however many there are, so one rank alone is the ideal.
//
//     cache private|node|llc
#include "measure.h"

#include <string.h>

enum {
    CELLS = 1 << 17,
    ROWS = 4
};
static const double BATCH_SECONDS = 1e-2;

enum sharing {
    PRIVATE,
    NODE,
    LAST_CACHE,
    SHARINGS
};
static enum sharing sharing;

static double *private_table, *node_table, *cache_table;
#pragma hls node(node_table)
#pragma hls cache(cache_table) level(llc)

static double **table;
static size_t order;   // The table is a square matrix.
static double version; // Entry i holds i + version.
static double mesh[CELLS];
static double *rows, *product;

// Runs `change` once for each copy of the table.
static void for_each_copy(void (*change)(void)) {
    if (sharing == NODE) {
#pragma hls single(node_table)
        change();
    } else if (sharing == LAST_CACHE) {
#pragma hls single(cache_table)
        change();
    } else {
        change();
    }
}

static void fill(void) {
    double *entries = *table;
    double offset = version;
    for (int i = 0; i < (int)(order * order); i++)
        entries[i] = i + offset;
}

static void resize(void) {
    free(*table);
    *table = malloc(order * order * sizeof **table);
    require(*table != NULL, "allocation");
    fill();
}

static void update(long number) {
    version = (double)number;
    for_each_copy(fill);
}

static size_t entry_of(size_t cell, long number) {
    unsigned long mixed =
        (cell + CELLS * (unsigned long)(number + 1000L * rank)) * 0x9e3779b97f4a7c15;
    return ((mixed ^ mixed << 21) >> 32) * (order * order) >> 32;
}

static void update_mesh(long number) {
    const double *entries = *table;
    for (size_t cell = 0; cell < CELLS; cell++)
        mesh[cell] = entries[entry_of(cell, number)];
}

static bool mesh_is_right(long number) {
    for (size_t cell = 0; cell < CELLS; cell++)
        if (mesh[cell] != (double)entry_of(cell, number) + version)
            return false;
    return true;
}

static void multiply(long number) {
    (void)number;
    const double *restrict matrix = *table;
    double *restrict sums = product;
    size_t n = order;
    memset(sums, 0, ROWS * n * sizeof *sums);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < n; j++)
                sums[i * n + j] += rows[i * n + k] * matrix[k * n + j];
}

// The left factor is all ones, so each element is a column's sum.
static bool product_is_right(long number) {
    (void)number;
    double n = (double)order;
    for (size_t i = 0; i < ROWS * order; i++)
        if (product[i] != n * (n * (n - 1) / 2 + (double)(i % order) + version))
            return false;
    return true;
}

static void run(const char *name, const char *variant, void (*step)(long), bool (*is_right)(long),
                void (*prepare)(long)) {
    long bytes = (long)(order * order * sizeof(double));
    struct trial trial = {name, variant, bytes, 1, step, prepare, false};
    require(is_right(measure(&trial, BATCH_SECONDS)), name);
}

int main(int argc, char **argv) {
    static const char *const names[SHARINGS] = {"private", "node", "llc"};
    static const size_t orders[] = {256, 512, 724, 1024, 1448, 2048, 2896};
    start_measuring();
    while (sharing < SHARINGS && (argc != 2 || strcmp(argv[1], names[sharing]) != 0))
        sharing++;
    require(sharing < SHARINGS, "the argument, which must be private, node or llc");
    table = sharing == NODE ? &node_table : sharing == LAST_CACHE ? &cache_table : &private_table;
    const char *variant = size == 1 ? "alone" : names[sharing];
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        order = orders[i];
        rows = malloc(2 * ROWS * order * sizeof *rows);
        require(rows != NULL, "allocation");
        product = rows + ROWS * order;
        for (size_t element = 0; element < ROWS * order; element++)
            rows[element] = 1;
        for_each_copy(resize);
        run("cache-mesh", variant, update_mesh, mesh_is_right, NULL);
        run("cache-matrix", variant, multiply, product_is_right, NULL);
        run("cache-mesh-updated", variant, update_mesh, mesh_is_right, update);
        run("cache-matrix-updated", variant, multiply, product_is_right, update);
        free(rows);
    }
    return MPI_Finalize();
}
