// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells HLS data, variables and heap blocks alike, from private memory.
#pragma once

#include "runtime/export.h"
#include "runtime/job/common.h"

#include <stdbool.h>
#include <stdint.h>

// The address space that holds all HLS data. Constant once the ranks run.
HLS_EXPORT extern struct hls_range hls_shared_range;

// That range, and after it the space of private heaps.
extern struct hls_range hls_whole_range;

static inline bool hls_is_shared(const void *address) {
    return (uintptr_t)address - hls_shared_range.start < hls_shared_range.size;
}

// Whether any variable is `concurrent`.
HLS_EXPORT extern _Atomic bool hls_has_concurrent_data;

// How many ranks the instance that holds `address` has. The address must be HLS data.
HLS_EXPORT int hls_sharer_count(const void *address);

// Whether rank `index` is one of them.
HLS_EXPORT bool hls_is_sharer(const void *address, int index);

// The name of the variable at `address`, or of the one whose `single` allocated it.
HLS_EXPORT const char *hls_shared_name(const void *address);
