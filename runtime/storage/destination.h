// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells the kernel where pages should be, and asks it where they are.
#pragma once

#include "runtime/storage/preference.h"

#include <hwloc.h>

// What a kind and policy mean for an instance.
struct hls_destination {
    const struct hls_instance *instance;
    hls_kind_t kind;
    bool is_missing; // Then the memories are the instance's DRAM.
    bool is_interleaved;
    hwloc_nodeset_t memories;
};

// The result is kept for good.
const struct hls_destination *hls_destination_for(const struct hls_instance *instance,
                                                  hls_kind_t kind);

// Whether the machine is real and has several memories. Only then may hls_set_pages be called.
bool hls_has_choice(void);

// Makes `destination` the preferred place of the pages that these bytes touch. `flags` are hwloc's,
// and with HWLOC_MEMBIND_STRICT it is the only place.
void hls_set_pages(const struct hls_destination *destination, char *start, size_t size, int flags);

// Returns how many of these bytes are in `destination`, or SIZE_MAX if the kernel will not say.
// Unless `by_memory` is NULL, adds to each of its HLS_MOST_MEMORIES elements the bytes that are on
// that memory.
size_t hls_count_pages(const struct hls_destination *destination, char *start, size_t size,
                       size_t *by_memory);

enum {
    HLS_MOST_MEMORIES = 1024 // Linux's own limit.
};
