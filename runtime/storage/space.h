// SPDX-License-Identifier: LGPL-3.0-or-later
// The address space of HLS data and placed blocks, which is handed out in extents and never taken
// back.
#pragma once

#include "runtime/registry/shared.h"
#include "runtime/storage/preference.h"

#include <stddef.h>

struct hls_extent {
    char *start;
    const struct hls_instance *instance;
    struct hls_heap *heap; // NULL when it holds variables.
};

// hls_shared_range, and after it the space of private heaps.
extern struct hls_range hls_whole_range;

void hls_reserve_space(void);

// Returns zeroed pages, or NULL when the kernel or the space has no more.
void *hls_take_space(const struct hls_instance *instance, struct hls_heap *heap, size_t size,
                     size_t alignment);

// The address must be in hls_whole_range. Takes no lock.
const struct hls_extent *hls_extent_at(const void *address);
