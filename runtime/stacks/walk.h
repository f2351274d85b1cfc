// SPDX-License-Identifier: LGPL-3.0-or-later
// Walks the calling thread's stack, also from a signal handler. That takes microseconds, so those
// who ask at each malloc remember what they have learned, and step or check with arch-frames.h.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>
#include <stdint.h>

struct hls_stack_frame {
    const char *resumption; // Where it goes on: the return address of its call.
    const char *code;       // Within that call, since the return address may be on the next line.
    bool was_interrupted;   // By a signal. Then both are the instruction.
    uintptr_t function;
    uintptr_t stack_pointer; // As it will be when it goes on.
};

typedef bool hls_frame_visitor(const struct hls_stack_frame *frame, void *context);

// Visits frames outwards for as long as `visit` returns true. Unless `first` is NULL, it begins
// with the one that has this resumption.
HLS_EXPORT void hls_walk_stack(const void *first, hls_frame_visitor *visit, void *context);
