// SPDX-License-Identifier: GPL-3.0-or-later
// A host may move virtual cores together and apart at any time, which changes the time of a short
// message fourfold. So each sample is preceded by a line with the *distance* at which it was taken:
// the time to hand a cache line to the peer in the other half of the ranks.
#pragma once

#include "measure.h"

#include <sched.h>
#include <stdatomic.h>

enum {
    HANDOVERS = 200,
    POLLS_PER_YIELD = 1000
};

static MPI_Win baton_window;
static _Atomic long *baton;

static double time_handover(void) {
    static long passed;
    MPI_Barrier(MPI_COMM_WORLD);
    double begin = MPI_Wtime();
    for (long turn = passed + (rank >= ranks / 2); turn < passed + HANDOVERS; turn += 2) {
        for (int polls = 1; *baton != turn; polls++)
            if (polls % POLLS_PER_YIELD == 0)
                sched_yield();
        atomic_store_explicit(baton, turn + 1, memory_order_release);
    }
    passed += HANDOVERS;
    return (MPI_Wtime() - begin) / HANDOVERS;
}

// For an even number of ranks on one node.
static void start_distances(void) {
    enum {
        PAGE = 4096
    };
    MPI_Aint size;
    int unit;
    MPI_Win_allocate_shared(PAGE, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &baton, &baton_window);
    *baton = 0;
    MPI_Win_shared_query(baton_window, rank % (ranks / 2), &size, &unit, &baton);
    find_distance = time_handover;
}

static void stop_distances(void) {
    MPI_Win_free(&baton_window);
}
