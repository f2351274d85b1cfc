// SPDX-License-Identifier: GPL-3.0-or-later
// What the checks cost: loops of writes to shared tables, and of little else.
#include "measure.h"

enum {
    ENTRIES = (128 << 20) / sizeof(double),
    PART_ENTRIES = 1 << 17,
};
static const double BATCH_SECONDS = 0.1;

static double table[ENTRIES], step;
#pragma hls node(table, step)
static double parts[PART_ENTRIES];
#pragma hls node(parts) concurrent

static void refill(long number) {
#pragma hls single(table)
    for (int i = 0; i < ENTRIES; i++)
        table[i] = (double)(number + i);
}

static void change_one_entry(long number) {
#pragma hls single(table)
    table[number % ENTRIES] = 1;
}

static void change_scalar(long number) {
#pragma hls single(step)
    step = (double)number;
}

static void fill_part(long number) {
    for (int i = first_of(rank, PART_ENTRIES); i < first_of(rank + 1, PART_ENTRIES); i++)
        parts[i] = (double)(number + i);
#pragma hls barrier(parts)
}

static long measure_writes(const char *name, long bytes, void (*write)(long number),
                           double seconds) {
    return measure(&(struct trial){name, "-", bytes, 1, write, NULL, false}, seconds);
}

int main(void) {
    start();
    long last = measure_writes("refill", sizeof table, refill, BATCH_SECONDS);
    require(table[ENTRIES - 1] == (double)(last + ENTRIES - 1), "the table is filled");
    measure_writes("one-entry", sizeof table, change_one_entry, BATCH_SECONDS / 10);
    last = measure_writes("scalar", sizeof step, change_scalar, BATCH_SECONDS / 10);
    require(step == (double)last, "the scalar is set");
    // Long enough to be past the checks' first allowance.
    last = measure_writes("parts", sizeof parts, fill_part, 3 * BATCH_SECONDS);
    require(parts[PART_ENTRIES - 1] == (double)(last + PART_ENTRIES - 1), "the parts are filled");
    return MPI_Finalize();
}
