// SPDX-License-Identifier: LGPL-3.0-or-later
// What the files of this folder share.
#pragma once

#include "runtime/flow/flow.h"

// Where a step is.
struct hls_position {
    const struct hls_place *places; // Of its file.
    const struct hls_step *function;
    const struct hls_step *step;
};

struct hls_mention {
    uint64_t symbol;
    struct hls_position position;
};

// Sorted by symbol.
struct hls_mentions {
    struct hls_mention *begin;
    struct hls_mention *end;
};

struct hls_program {
    struct hls_mentions definitions; // Of functions and singles.
    struct hls_mentions calls;
};

struct hls_places {
    struct hls_place *items;
    size_t count;
};

struct hls_effects {
    const struct hls_program *program;
    struct hls_position single;
    struct hls_places changed;
    void *callees; // A tree of the functions that the statement may run.
};

struct hls_mentions hls_mentions_of(struct hls_mentions all, uint64_t symbol);

bool hls_statement_calls(const struct hls_effects *effects, const struct hls_step *function);

// Renames a place that lies in or behind `from`, for code that knows `from` as `to`. Returns false
// for any other.
bool hls_rename_place(const struct hls_place *place, const struct hls_place *from,
                      const struct hls_place *to, struct hls_place *renamed);

// Whether the place is still there when its function has returned.
static inline bool hls_outlives_call(const struct hls_place *place) {
    return place->symbol >= HLS_FIRST_GLOBAL ||
           (place->symbol < HLS_FIRST_LOCAL && place->depth > 1);
}

static inline bool hls_is_pass(const struct hls_step *step) {
    return step->kind == HLS_STEP_PASS || step->kind == HLS_STEP_PASS_CONST;
}
