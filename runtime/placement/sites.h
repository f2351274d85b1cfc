// SPDX-License-Identifier: LGPL-3.0-or-later
// What is known of each return address that has been met on the way to malloc.
#pragma once

#include "runtime/placement/file.h"
#include "runtime/stacks/inspector.h"

// One of a site's source lines. It has several where functions were inlined.
struct hls_site_line {
    const struct hls_frame *frame; // As the placement file has it, or NULL if it has not.
    bool is_optional;              // It is the system's code, which a call stack may leave out.
};

struct hls_site {
    struct hls_frame_shape shape;      // With a size of 0 if only the unwinder can step over it.
    const struct hls_frame *by_offset; // Likewise, as MODULE!OFFSET.
    int line_count;
    struct hls_site_line *lines; // Innermost first.
};

// Returns the one pointer that stands for all equal frames. Called before any rank starts.
const struct hls_frame *hls_intern_frame(const struct hls_frame *frame);

// Takes no lock once it has seen the address.
const struct hls_site *hls_site_at(const void *return_address);
