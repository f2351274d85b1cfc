// SPDX-License-Identifier: LGPL-3.0-or-later
// For --report: follows placed objects, and counts on which nodes the kernel has put them.
#pragma once

#include "runtime/storage/preference.h"

// Constant once the ranks run. Without it the functions below do nothing.
extern bool hls_takes_census;

// The object is counted when it is removed, or at the end of the job.
void hls_census_add(struct hls_piece object);

// Returns the object's preference, or NULL if it was not added. One that is being resized goes
// uncounted.
struct hls_preference *hls_census_remove(void *start, bool counts);

void hls_print_census(void);
