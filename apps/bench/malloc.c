// SPDX-License-Identifier: GPL-3.0-or-later
// Times a block's malloc and free, and prints "case,variant,bytes,microseconds".
// `pair` frees each block at once, which is the C library's fastest path. `churn` keeps many blocks
// of random sizes up to that, and writes to each, as programs do.
#include "apps/bench/measure.h"

enum {
    BATCH = 1000,
    LIVE_BLOCKS = 4096
};

static const double WARM_UP_SECONDS = 0.3;

static size_t size;
static char *volatile live[LIVE_BLOCKS];

static void pair_step(long number) {
    (void)number;
    for (int i = 0; i < BATCH; i++) {
        char *volatile block = malloc(size);
        free(block);
    }
}

static void churn_step(long number) {
    uint64_t state = number;
    for (int i = 0; i < BATCH; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        size_t slot = (state >> 32) % LIVE_BLOCKS;
        free(live[slot]);
        live[slot] = malloc(1 + (size * (state >> 48) >> 16));
        *live[slot] = 1;
    }
}

int main(void) {
    start();
    // apps/bench/malloc.place names this line, so that the file has a call stack that matches.
#line 1000
    char *volatile placed = malloc(1 << 20);
    // A core that was idle starts slowly, and mpirun's longer start-up would hide that for one
    // side.
    for (double begin = MPI_Wtime(); MPI_Wtime() - begin < WARM_UP_SECONDS;)
        pair_step(0);
    for (size = 64; size <= 16384; size *= 16) {
        measure(&(struct trial){"pair", "-", (long)size, BATCH, .step = pair_step}, 0.02);
        measure(&(struct trial){"churn", "-", (long)size, BATCH, .step = churn_step}, 0.02);
    }
    free(placed);
    return MPI_Finalize();
}
