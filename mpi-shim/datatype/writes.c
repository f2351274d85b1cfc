// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/datatype/writes.h"

#include "mpi-shim/core/call.h"
#include "mpi-shim/datatype/layout.h"

#include <stdlib.h>
#include <sys/param.h>

// A datatype that is made of addresses may lead there from private memory.
bool layout_may_reach_shared(const struct span *span) {
    size_t reach = labs(span->layout->extent);
    return (uintptr_t)span_first_byte(span) + reach - hls_shared_range.start <
           hls_shared_range.size + 2 * reach;
}

struct bounds {
    char *lowest;
    char *highest;
};

static int widen(void *context, const struct piece *stretch) {
    struct bounds *bounds = context;
    char *first = (char *)stretch->offset;
    char *ends[] = {first, first + (ptrdiff_t)(stretch->repeats - 1) * stretch->stride};
    for (int i = 0; i < 2; i++) {
        if (!hls_is_shared(ends[i]))
            continue;
        bounds->lowest = bounds->lowest ? MIN(bounds->lowest, ends[i]) : ends[i];
        bounds->highest = MAX(bounds->highest, ends[i] + stretch->bytes);
    }
    return 0;
}

// A layout's first element will do, since the others lie in the same variables.
void expect_writes(const struct span *span, bool while_caller_waits) {
    struct bounds bounds = {0};
    if (span->layout)
        span_visit_stretches(span, 0, MIN(span->bytes, span->layout->size), widen, &bounds);
    else
        bounds = (struct bounds){span->base, span->base + span->bytes};
    hls_check_expect_writes(bounds.lowest, bounds.highest - bounds.lowest, while_caller_waits);
}

static int announce_piece(void *index, char *start, size_t bytes) {
    return !hls_check_receive(start, bytes, *(int *)index, self.call ?: "MPI");
}

void announce_shared_write(const struct span *span, int index) {
    if (!may_reach_shared(span))
        return;
    expect_writes(span, false);
    span_visit(span, 0, span->bytes, announce_piece, &index);
}
