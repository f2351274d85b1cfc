// SPDX-License-Identifier: LGPL-3.0-or-later
// What the ranks count for `hlsprof record --counters`. Other jobs pay one test of `hls_tallies`.
#pragma once

#include "runtime/export.h"

#include <stdatomic.h>
#include <stdint.h>

// All accesses are relaxed: a reader takes each number by itself.
struct hls_tally {
    HLS_APART _Atomic uint64_t message_bytes;
    _Atomic uint64_t collective_bytes;
    _Atomic uint64_t waiting;
};

// NULL, or one per index. Constant once the ranks run.
HLS_EXPORT extern struct hls_tally *hls_tallies;

static inline void hls_add_to(_Atomic uint64_t *count, uint64_t amount) {
    atomic_fetch_add_explicit(count, amount, memory_order_relaxed);
}

// Called before any rank starts.
HLS_EXPORT void hls_tallies_start(void);

// Pauses that have not ended count too.
HLS_EXPORT uint64_t hls_nanoseconds_paused(const struct hls_tally *tally);
