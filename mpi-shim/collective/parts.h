// SPDX-License-Identifier: LGPL-3.0-or-later
// Reductions of `concurrent` data. Each sharer's own copy would hold only its own parts, but the
// shared one holds everybody's. If the rest of each copy would be zeros, the result is that of one
// sharer giving all the parts and the others zeros. That one is the last to enter, since only by
// then are all parts written.
#pragma once

#include "mpi-shim/collective/collective.h"

// A job without `concurrent` data pays one test for each of the functions below.
static inline bool may_have_parts(void) {
    return __builtin_expect(atomic_load_explicit(&hls_has_concurrent_data, memory_order_relaxed),
                            false);
}

// Called before a member stages or shows `input`, once its next slot is free.
void show_parts(const struct team *team, const struct span *input);

// Once all have arrived: returns NULL, or for each of `sources` whether zeros stand for its input,
// which the caller frees. Stops the job if the result cannot be known, or `needs_each_copy`.
bool *find_zeroed_sources(const struct team *team, struct members sources, bool needs_each_copy);
