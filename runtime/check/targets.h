// SPDX-License-Identifier: LGPL-3.0-or-later
// Judges what a pointer in shared data points to, when that is not shared data.
#pragma once

#include "runtime/registry/shared.h"

#include <stddef.h>

enum target {
    HARMLESS,
    ON_STACK,
    IN_GLOBAL,
    IN_PRIVATE_HEAP,
    IN_LATE_MODULE, // This and the next only where ranks are processes.
    IN_MAPPED_FILE,
    IN_NARROWER_SCOPE,
    AN_ERROR_CATEGORY,
};

// What one trace has learnt. It begins as zeros.
struct surroundings {
    struct hls_range harmless[4];
    unsigned count;
    struct hls_range changing; // The latest stack or heap.
    size_t work;               // In steps of a trace.
};

// The calling thread's stack is dead below `frame`.
enum target judge_target(const char *address, const void *frame, struct surroundings *known);
