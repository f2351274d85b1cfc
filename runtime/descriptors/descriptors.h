// SPDX-License-Identifier: LGPL-3.0-or-later
// Each rank has a table of descriptors of its own, so the kernel keeps their numbers, redirections,
// record locks and children apart. Threads that belong to no rank use the job's table.
//
// A rank's table begins as a copy of the job's. What that holds above 2 is *common*: it means the
// same in every table, so the runtime and the shared libraries can use it from any thread, and
// ranks cannot close it. What they open later is only in the table of the thread that does so.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

enum {
    // Where a common descriptor goes if its number can be chosen: programs name only low ones.
    HLS_FIRST_DISTANT_DESCRIPTOR = 200
};

// Called just before the ranks start. `will_grow` allows for hls_make_common.
HLS_EXPORT void hls_descriptors_start(bool will_grow);

// Gives the calling thread, and those that it will start, a table of their own.
HLS_EXPORT void hls_take_own_descriptors(void);

// Like close and close_range, but they spare what is common. A signal handler may call them.
HLS_EXPORT int hls_close_descriptor(int descriptor);
HLS_EXPORT void hls_close_descriptors(unsigned first, unsigned last);

// Moves a descriptor of the caller's to one number in all tables. Returns that, or -1 if one is
// full.
int hls_make_common(int descriptor);

// Closes a common descriptor in all tables. Returns false, and does nothing, for any other.
bool hls_close_common(int descriptor);
