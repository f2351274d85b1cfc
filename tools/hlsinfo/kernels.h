// SPDX-License-Identifier: GPL-3.0-or-later
// The loops that --measure times.
#pragma once

#include "runtime/kinds/calibration.h"

#include <stddef.h>

// One thread's part of the working set.
struct slice {
    void *start;
    size_t bytes;
    size_t sink; // Results go here, so that the compiler keeps the loops.
};

// Makes one pass for a figure other than HLS_LATENCY, and returns the bytes read and written.
size_t run_kernel(enum hls_figure figure, struct slice *slice);

// Links the slice's cache lines into one cycle.
void lay_chain(struct slice *slice);

// Goes on from where the last call stopped.
void follow_chain(struct slice *slice, size_t steps);
