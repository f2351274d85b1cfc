// SPDX-License-Identifier: LGPL-3.0-or-later
// `waiting` is the sum of the pauses' ends less that of their beginnings, above a count of those
// that have no end yet. One load thus tells how long a sleeper has slept so far.
#include "runtime/record/tally.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/registry/registry.h"
#include "runtime/sync/wait.h"

enum {
    OPEN_BITS = 10
};

struct hls_tally *hls_tallies;

// The polling between two pauses of one wait counts too.
static void begin_pause(struct hls_wait *wait) {
    uint64_t since =
        (wait->polls ? wait->paused_until : 0) ?: (uint64_t)hls_nanoseconds(CLOCK_MONOTONIC);
    hls_add_to(&hls_tallies[wait->index].waiting, 1 - (since << OPEN_BITS));
}

static void end_pause(struct hls_wait *wait) {
    wait->paused_until = hls_nanoseconds(CLOCK_MONOTONIC);
    hls_add_to(&hls_tallies[wait->index].waiting, (wait->paused_until << OPEN_BITS) - 1);
}

void hls_tallies_start(void) {
    static struct hls_subscriber subscriber = {.pause_begins = begin_pause,
                                               .pause_ends = end_pause};
    hls_tallies = hls_allocate_apart(hls_job->node_size, sizeof *hls_tallies);
    hls_subscribe(&subscriber);
}

uint64_t hls_nanoseconds_paused(const struct hls_tally *tally) {
    uint64_t waiting = atomic_load_explicit(&tally->waiting, memory_order_relaxed);
    uint64_t open = waiting % (1 << OPEN_BITS);
    return (waiting + (open * hls_nanoseconds(CLOCK_MONOTONIC) << OPEN_BITS)) >> OPEN_BITS;
}
