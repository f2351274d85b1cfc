// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells the checks of the HLS data that a call writes.
#pragma once

#include "mpi-shim/datatype/span.h"
#include "runtime/check/check.h"

bool layout_may_reach_shared(const struct span *span);

static inline bool may_reach_shared(const struct span *span) {
    return span->bytes > 0 &&
           (span->layout ? layout_may_reach_shared(span) : hls_is_shared(span->base));
}

// Calls hls_check_expect_writes for the HLS data among its bytes.
void expect_writes(const struct span *span, bool while_caller_waits);

void announce_shared_write(const struct span *span, int index);

// For a call other than a collective. `index` is the rank whose own copy would be written.
#define ANNOUNCE_WRITE(span, index) HLS_IF_CHECKING(announce_shared_write(span, index))
