// SPDX-License-Identifier: LGPL-3.0-or-later
// One word holds the number of the latest meeting and how many have come to it. Whoever gives up
// moves it on to the next. A full meeting stays there until all have left the merge that follows.
#include "mpi-shim/io/meeting.h"

#include "mpi-shim/p2p/progress.h"
#include "runtime/clock.h"

#include <sys/param.h>

enum {
    NANOSECONDS_PER_RUN = 300, // Well under a system call that writes.
    ARRIVAL_BITS = 20,         // Enough for the ranks of a node.
};

// The word is relaxed, since it publishes no data.
static uint64_t look(MPI_File file) {
    return atomic_load_explicit(&file->on_node->meeting, memory_order_relaxed);
}

static bool replace(MPI_File file, uint64_t seen, uint64_t word) {
    return atomic_compare_exchange_strong_explicit(&file->on_node->meeting, &seen, word,
                                                   memory_order_relaxed, memory_order_relaxed);
}

bool members_meet_soon(MPI_File file, MPI_Offset bytes) {
    uint64_t empty = file->meetings++ << ARRIVAL_BITS;
    uint64_t full = empty + file->comm->size;
    uint64_t next = file->meetings << ARRIVAL_BITS;
    uint64_t seen;
    do
        seen = look(file);
    while (seen < next && !replace(file, seen, MAX(seen, empty) + 1));

    int64_t deadline =
        hls_nanoseconds(CLOCK_MONOTONIC) + bytes / file->mean_run * NANOSECONDS_PER_RUN;
    while ((seen = look(file)) < full) {
        if (hls_nanoseconds(CLOCK_MONOTONIC) < deadline)
            progress_or_yield();
        else
            replace(file, seen, next);
    }
    return seen == full;
}
