// SPDX-License-Identifier: LGPL-3.0-or-later
// Follows the pointers of a variable by their types. It finds those to private data, and makes
// those to functions and virtual tables neutral.
#pragma once

#include "runtime/check/traps.h"

// A list of fields, in a table of the plugin's.
struct shape {
    const struct hls_field *table;
    uint64_t first;
};

struct trace_result {
    struct stray stray; // The first, or else its target is HARMLESS.
    size_t work;
    bool left_variable; // It followed a pointer.
    bool met_code;
};

// Traces the holder of `origin`. Stops after `most_work` steps unless it has met code. `frame` is
// as for judge_target.
struct trace_result trace_variable(struct stray origin, struct shape shape, size_t most_work,
                                   const void *frame);
