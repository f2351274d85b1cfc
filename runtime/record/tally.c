// SPDX-License-Identifier: LGPL-3.0-or-later
// `waiting` is the sum of the pauses' ends less that of their beginnings, above a count of those
// that have no end yet. One load thus tells how long a sleeper has slept so far.
#include "runtime/record/tally.h"

#include "runtime/clock.h"

enum {
    OPEN_BITS = 10
};

struct hls_tally *hls_tallies;

void hls_begin_pause(struct hls_tally *tally, uint64_t since) {
    hls_add_to(&tally->waiting,
               1 - ((since ?: (uint64_t)hls_nanoseconds(CLOCK_MONOTONIC)) << OPEN_BITS));
}

uint64_t hls_end_pause(struct hls_tally *tally) {
    uint64_t now = hls_nanoseconds(CLOCK_MONOTONIC);
    hls_add_to(&tally->waiting, (now << OPEN_BITS) - 1);
    return now;
}

uint64_t hls_nanoseconds_paused(const struct hls_tally *tally) {
    uint64_t waiting = atomic_load_explicit(&tally->waiting, memory_order_relaxed);
    uint64_t open = waiting % (1 << OPEN_BITS);
    return (waiting + (open * hls_nanoseconds(CLOCK_MONOTONIC) << OPEN_BITS)) >> OPEN_BITS;
}
