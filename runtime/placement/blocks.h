// SPDX-License-Identifier: LGPL-3.0-or-later
// What the preload's malloc asks of the runtime.
#pragma once

#include "runtime/export.h"
#include "runtime/placement/filter.h"
#include "runtime/storage/heap.h"

// Where a function of the malloc family was called from.
struct hls_call {
    const void *caller; // Its return address.
    void *const *frame; // __builtin_frame_address(0) in it, or in a function that it calls.
};

// `file` and `by_size` are the arguments of --placement and --auto-place, or NULL. Called once,
// after hls_storage_start and before any rank starts.
HLS_EXPORT void hls_placement_start(struct hls_filter *filter, const char *file,
                                    const char *by_size);

// Whether that has been called. If not, the program's free does not know the heaps.
bool hls_serves_malloc(void);

// Names the lines of the placement file that matched nothing. Called once the ranks have exited.
HLS_EXPORT void hls_placement_finish(void);

// What these return when the next allocator is to serve the call.
#define HLS_NOT_PLACED ((void *)-1)

// The second takes a block of any allocator, and a size above 0. NULL means failure, as usual.
HLS_EXPORT void *hls_place_block(struct hls_request request, struct hls_call call);
HLS_EXPORT void *hls_place_resized(void *block, size_t size, struct hls_call call);
