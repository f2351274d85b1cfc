// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells the kernel where pages should be, and asks it where they are.
#pragma once

#include "runtime/storage/wish.h"

#include <hwloc.h>

// What a kind and policy mean for an instance.
struct hls_memory {
    const struct hls_instance *instance;
    hls_kind_t kind;
    bool is_missing; // Then the nodes are the instance's DRAM.
    bool is_interleaved;
    hwloc_nodeset_t nodes;
};

// The result is kept for good.
const struct hls_memory *hls_memory_for(const struct hls_instance *instance, hls_kind_t kind);

// Whether the machine is real and has several nodes. Only then may hls_set_pages be called.
bool hls_has_choice(void);

// Makes `memory` the preferred place of the pages that these bytes touch. `flags` are hwloc's, and
// with HWLOC_MEMBIND_STRICT it is the only place.
void hls_set_pages(const struct hls_memory *memory, char *start, size_t size, int flags);

// Returns how many of these bytes are in `memory`, or SIZE_MAX if the kernel will not say. Unless
// `by_node` is NULL, adds to each of its HLS_MOST_NODES elements the bytes that are on that node.
size_t hls_count_pages(const struct hls_memory *memory, char *start, size_t size, size_t *by_node);

enum {
    HLS_MOST_NODES = 1024 // Linux's own limit.
};
