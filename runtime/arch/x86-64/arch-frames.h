// SPDX-License-Identifier: LGPL-3.0-or-later
// Steps up the stack by the known shapes of its frames. That is far cheaper than the unwinder,
// which looks each one up and interprets it anew.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>
#include <stddef.h>

// DWARF's numbers for the registers.
enum {
    HLS_FRAME_POINTER = 6,
    HLS_STACK_POINTER = 7,
};

// How to get from a function's stack and frame pointers to its caller's.
struct hls_frame_shape {
    bool uses_frame_pointer;
    int size;                // From that pointer, or the stack's, to the caller's stack pointer.
    int saved_frame_pointer; // Where the caller's is, from there, or 0 if it is still in place.
};

// Where a call keeps its return address, from the stack pointer as it will be after the call.
#define HLS_RETURN_SLOT (-8)

HLS_UNSANITIZED static inline const void *hls_return_address_below(const char *stack_pointer) {
    return *(const void *const *)(stack_pointer + HLS_RETURN_SLOT);
}

// The registers as they will be when a call returns.
struct hls_cursor {
    const void *return_address;
    char *stack_pointer;
    char *frame_pointer;
};

// A function that keeps a frame pointer has pushed its caller's, just below the return address.
static inline struct hls_cursor hls_cursor_above(void *const *frame) {
    return (struct hls_cursor){frame[1], (char *)&frame[2], frame[0]};
}

HLS_UNSANITIZED static inline void hls_step_up(struct hls_cursor *cursor,
                                               struct hls_frame_shape shape) {
    char *top =
        (shape.uses_frame_pointer ? cursor->frame_pointer : cursor->stack_pointer) + shape.size;
    if (shape.saved_frame_pointer)
        cursor->frame_pointer = *(char **)(top + shape.saved_frame_pointer);
    cursor->return_address = hls_return_address_below(top);
    cursor->stack_pointer = top;
}
