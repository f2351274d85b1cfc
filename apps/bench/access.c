// SPDX-License-Identifier: GPL-3.0-or-later
// The price of reaching a global: a vectorised loop, a gather, and a function that reads one
// element. Built with mpicc, the same source gives the time for plain globals. The data fits the
// nearest caches, so that memory hides nothing. One rank.
#include "measure.h"

enum {
    LENGTH = 1024
};
static const double BATCH_SECONDS = 1e-2;

static _Alignas(4096) double table[LENGTH], weights[LENGTH];
static int length;
#pragma hls node(table, weights, length)

static _Alignas(4096) double results[LENGTH];
static _Alignas(4096) int indices[LENGTH];

static void loop(long number) {
    for (int i = 0; i < length; i++)
        results[i] = table[i] + (double)number * weights[i];
}

static void gather(long number) {
    for (int i = 0; i < length; i++)
        results[i] = table[indices[i]] + (double)number;
}

__attribute__((noinline)) static double element(int index) {
    return table[index];
}

static void call(long number) {
    for (int i = 0; i < LENGTH; i++)
        results[i] = element(i) + (double)number;
}

static void run(const char *name, void (*step)(long number)) {
    long last = measure(&(struct trial){name, "-", LENGTH, 1, step, NULL, false}, BATCH_SECONDS);
    for (int i = 0; i < LENGTH; i++)
        require(results[i] == (double)((step == gather ? indices[i] : i) + last), name);
}

int main(void) {
    start();
#pragma hls single(table, weights, length)
    for (length = 0; length < LENGTH; length++) {
        table[length] = length;
        weights[length] = 1;
    }
    for (int i = 0; i < LENGTH; i++)
        indices[i] = (int)(random_fraction(i) * LENGTH);
    run("access-loop", loop);
    run("access-gather", gather);
    run("access-call", call);
    return MPI_Finalize();
}
