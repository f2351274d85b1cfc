// SPDX-License-Identifier: LGPL-3.0-or-later
// The group's file, and where each process maps it:
//
//     HLS data | private heaps | common memory | the open view of the HLS data
//
// The static variables that are HLS_COMMON are mapped from it too.
#pragma once

#include "runtime/job/common.h"
#include "runtime/site/meeting.h"

#include <stddef.h>

// For hls_rank_kind. Processes that are alike get the same addresses.
void *reserve_segment(size_t size);

// NULL, or why this process could not map a segment.
const char *obstacle_to_segment(void);

// Fills in hls_segment. Common memory is still the process's own.
void draft_segment(const struct group *group);

// Called once the core has started. Returns when all of the group have mapped the file.
void share_segment(const struct group *group);

// The memory that the file takes.
size_t bytes_in_segment(void);

enum {
    MOST_RUNS =
        8192 // Of the data, and as many of the books. Each takes two of a process's mappings.
};

struct filled_pages {
    size_t bytes;
    int count;
    struct hls_range runs[2 * MOST_RUNS];
};

// For a forked child, whose writes are its own from then on. Returns the pages that still follow
// the file until it writes them.
const struct filled_pages *leave_segment(void);

// The process of another rank, or 0 if it has ended in whatever way. -1 if that is not known.
pid_t process_of(int index);
