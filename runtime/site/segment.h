// SPDX-License-Identifier: LGPL-3.0-or-later
// The group's file, and where each process maps it:
//
//     HLS data | private heaps | common memory | the open view of the HLS data
//
// The static variables that are HLS_COMMON are mapped from it too.
#pragma once

#include "runtime/site/meeting.h"

#include <stddef.h>

// For hls_rank_kind. Processes that are alike get the same addresses.
void *reserve_segment(size_t size);

// NULL, or why this process could not map a segment.
const char *obstacle_to_segment(void);

// Fills in hls_segment. Common memory is still the process's own.
void draft_segment(int index);

// Called once the core has started. Returns when all of the group have mapped the file.
void share_segment(const struct group *group);

// The process of another rank, or 0 if it has ended in whatever way. -1 if that is not known.
pid_t process_of(int index);
