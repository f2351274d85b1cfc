// SPDX-License-Identifier: GPL-3.0-or-later
// A call through a pointer into another library, in a program with no pragma. One rank.
#include "measure.h"

enum {
    CALLS = 1024
};
static const double BATCH_SECONDS = 1e-2;

// In callee.c.
long successor(long number);

static long (*volatile function)(long number) = successor;
static long sum;

static void call(long number) {
    sum = number;
    for (int i = 0; i < CALLS; i++)
        sum = function(sum);
}

int main(void) {
    start();
    long last =
        measure(&(struct trial){"access-pointer", "-", CALLS, 1, .step = call}, BATCH_SECONDS);
    require(sum == last + CALLS, "each call is made");
    return MPI_Finalize();
}
