// SPDX-License-Identifier: GPL-3.0-or-later
// A file without pragmas, for mistakes.c.
#include <stdlib.h>

int entries, counter;
static int hidden, calls, is_ready, capacity;
static unsigned seed = 1, table_seed = 1;
static double weights[4], scratch[4], *workspace;

void load(void) {
    entries = 10;
}

void set_hidden(void) {
    hidden = 1;
}

int get_hidden(void) {
    return hidden;
}

void count_into(int *count) {
    *count = 10;
}

void fill(double *values, int count) {
    for (counter = 0; counter < count; counter++)
        values[counter] = counter + 1;
}

unsigned draw(void) {
    return seed = seed * 69069 + 1;
}

unsigned draw_for_table(void) {
    return table_seed = table_seed * 69069 + 1;
}

static void set_up(void) {
    fill(weights, 4);
    is_ready = 1;
}

static double sum_scratch(int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += scratch[i];
    return sum;
}

double weigh(int count) {
    calls++;
    if (!is_ready)
        set_up();
    if (count > capacity)
        workspace = realloc(workspace, (capacity = count) * sizeof *workspace);
    for (int i = 0; i < count; i++)
        scratch[i] = weights[i];
    return sum_scratch(count);
}
