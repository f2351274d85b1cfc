// SPDX-License-Identifier: LGPL-3.0-or-later
// What the collector may see of the runtime's own data.
#pragma once

#include "runtime/export.h"
#include "runtime/job/ranks.h"
#include "runtime/topology/instances.h"

#include <stdint.h>

struct hls_variable_view {
    const char *name;
    struct hls_location descriptor;
    uintptr_t start; // Of the instance's copy.
    size_t size;
};

// Returns false unless `address` is in an HLS variable.
HLS_EXPORT bool hls_view_variable(const void *address, struct hls_variable_view *view);

// Visits the start of each copy of each HLS variable. The ranks must have exited.
HLS_EXPORT void hls_visit_variables(void (*visit)(uintptr_t start));

// The instance that holds `address`, which must be HLS data.
HLS_EXPORT const struct hls_instance *hls_view_instance(const void *address);

// The bytes of HLS data on the node now.
HLS_EXPORT uint64_t hls_view_shared_bytes(void);

struct hls_memory_view {
    int node; // As the kernel numbers it.
    uint64_t size;
    const char *kind; // NULL if it serves none.
    int nearest;      // The index of the first rank to which it is local, or HLS_NO_INDEX.
};

HLS_EXPORT void hls_visit_memories(void (*visit)(const struct hls_memory_view *));

// The first hardware thread of rank `index`.
HLS_EXPORT struct hwloc_obj *hls_home_of(int index);
