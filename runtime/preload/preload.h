// SPDX-License-Identifier: LGPL-3.0-or-later
// The preload is what hlsrun puts into LD_PRELOAD. It replaces `main`, runs the ranks as
// threads, and stands in for the few functions that every library must reach through HLS.
#pragma once

#include "runtime/libc/start.h"

#include <stdbool.h>

struct plan {
    struct hls_program program;
    int timeout; // In seconds, or 0.
    bool report_bindings;
    bool under_gdb;
};

// Returns the job's status when all ranks have exited, and stops the job if one fails.
int run_ranks(const struct plan *plan);

// Makes a signal that kills a rank name it.
void report_crashes(void);

// Whether a signal from outside is to end the job, and does so once the ranks have had their time.
bool is_signalled(void);
void end_if_signalled(void);

// Finds the functions behind our _dl_find_object and dl_iterate_phdr.
void find_next_walkers(void);

// Which calls of malloc and free the runtime wants to see.
extern struct hls_filter malloc_filter;

// The malloc that serves private memory.
void *next_allocator(void);

// Between these calls an allocation that fails stops the job. hwloc would crash, or silently leave
// out a part of the machine. Both come before there are threads.
void insist_on_memory(void);
void stop_insisting_on_memory(void);
