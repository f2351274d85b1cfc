// SPDX-License-Identifier: GPL-3.0-or-later
// Operations on HLS data. Where the pragmas are ignored, the same program broadcasts between
// separate copies, and times MPI_Barrier as the yardstick for `barrier` and `single`.
#include "distance.h"

enum {
    TABLE_BYTES = 1 << 20,
    WARM_UP_STEPS = 100, // The checks look more closely at the first runs of a single.
};
static const double BATCH_SECONDS = 2e-3;

static char table[TABLE_BYTES];
#pragma hls node(table)

static void broadcast(long number) {
    (void)number;
    MPI_Bcast(table, TABLE_BYTES, MPI_BYTE, 0, MPI_COMM_WORLD);
}

#ifdef _HLS
static void hls_barrier_step(long number) {
    (void)number;
#pragma hls barrier(table)
}

static void hls_single_step(long number) {
#pragma hls single(table)
    table[0] = (char)number;
}
#else
#define hls_barrier_step barrier_step
#define hls_single_step barrier_step
#endif

static void measure_shared(const char *name, void (*step)(long number)) {
    for (long number = 0; number < WARM_UP_STEPS; number++)
        step(number);
    measure(&(struct trial){name, "-", ranks, 1, step, NULL, false}, BATCH_SECONDS);
}

int main(void) {
    start();
    start_distances();
#pragma hls single(table)
    for (int i = 0; rank == 0 && i < TABLE_BYTES; i++)
        table[i] = (char)i;
    measure_shared("hls-broadcast", broadcast);
    for (int i = 0; i < TABLE_BYTES; i++)
        require(table[i] == (char)i, "broadcast");
    measure_shared("hls-barrier", hls_barrier_step);
    measure_shared("hls-single", hls_single_step);
    stop_distances();
    return MPI_Finalize();
}
