// SPDX-License-Identifier: LGPL-3.0-or-later
// The topology in hwloc's terms.
#pragma once

#include "runtime/export.h"

#include <hwloc.h>

#if HWLOC_API_VERSION < 0x00020400
#error "HLS needs hwloc 2.4 or later"
#endif

HLS_EXPORT extern hwloc_topology_t hls_machine;

// Like hwloc_bitmap_alloc, but stops the job if memory has run out.
HLS_EXPORT hwloc_bitmap_t hls_new_set(void);

// NULL, or all that a launcher has given to ranks that are processes. Set before the machine loads.
extern hwloc_const_cpuset_t hls_given_processors;

// The depth of the cores, or of the hardware threads where hwloc knows no cores.
int hls_core_depth(void);

// Called once the machine is loaded, before the functions below.
void hls_find_domains(void);

// The object that stands for the instance of `scope` around a hardware thread.
hwloc_obj_t hls_part_of(hwloc_obj_t thread, unsigned scope);

// Where a rank runs.
struct hls_seat {
    hwloc_obj_t home;          // Its first hardware thread, which decides its instances.
    hwloc_cpuset_t processors; // All that it is given.
};

// One per index, from hls_map_and_bind on.
HLS_EXPORT extern struct hls_seat *hls_seats;

// Gives each rank its seat under Open MPI's --map-by, or by default when that is NULL.
void hls_map_ranks(const char *map_by);

// In place of hls_map_and_bind, for such ranks. It keeps the sets, which are by index.
void hls_seat_ranks(hwloc_cpuset_t *bindings);

// The scope that Open MPI's name for a level of the hardware means, or -1.
int hls_level_named(const char *name);

// Called once the seats are final.
void hls_number_instances(void);
