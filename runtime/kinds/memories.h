// SPDX-License-Identifier: LGPL-3.0-or-later
// Which memories of hls_machine serve each kind. Memories that the job may not use are not in
// that topology, so they are never chosen.
#pragma once

#include "include/hls.h"
#include "runtime/export.h"
#include "runtime/kinds/calibration.h"

#include <hwloc.h>
#include <stdbool.h>

// Loads the topology, as hls_topology_load does, and studies its memories. From then on any thread
// may call the functions below.
HLS_EXPORT void hls_load_machine(const char *description);

// Sets `memories` to the nearest memory of `kind` of each of the processors that has some. If none
// has, the kind is missing: returns false, and sets `memories` as for HLS_KIND_DEFAULT, which like
// HLS_KIND_LOW_LAT is never missing.
HLS_EXPORT bool hls_memories_of_kind(hwloc_const_cpuset_t processors, enum hls_kind kind,
                                     hwloc_nodeset_t memories);

// The memory that is a hardware thread's HLS_KIND_DEFAULT.
hwloc_obj_t hls_memory_of(hwloc_obj_t thread);

// As written in a pragma, such as "high_bw".
HLS_EXPORT const char *hls_kind_name(enum hls_kind kind);

// Ignores letter case. Returns -1 for any other word.
int hls_kind_named(const char *name);

// What is known of a memory, as seen from its nearest cores.
struct hls_memory_facts {
    double bandwidth; // MiB/s according to the firmware, or 0.
    double latency;   // Nanoseconds, likewise.
    int chosen_kind;  // By the user in HLS_NODE_KINDS, or -1.
    struct hls_measurement measured;
};

struct hls_memory_facts *hls_facts_of(hwloc_obj_t memory);
