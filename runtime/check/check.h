// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun --check: finds writes to HLS data outside `single`. The data is kept write-protected
// (areas.c), a write that faults is judged and then let through (writes.c), and the guilty lines
// are listed at the end (findings.c).
#pragma once

#include "runtime/export.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

struct hls_instance;

// Constant once the ranks run.
HLS_EXPORT extern bool hls_checking;

// The functions below may be called only under --check.
#define HLS_IF_CHECKING(call) (__builtin_expect(hls_checking, false) ? (void)(call) : (void)0)

// Called once, after the preload has set its signal actions and before any rank starts.
HLS_EXPORT void hls_check_start(void);

// Prints what was found on descriptor 2, and returns whether there was anything.
HLS_EXPORT bool hls_check_report(void);

// Bracket code in which the calling thread may write HLS data. They nest. `instance` is the one
// on whose behalf it runs, or NULL.
HLS_EXPORT void hls_check_allow(const struct hls_instance *instance);
HLS_EXPORT void hls_check_forbid(void);

// Like hls_check_allow, for a system call that fills this buffer. That counts as a write.
HLS_EXPORT void hls_check_input(void *buffer, size_t size);

// From a signal handler: returns whether the signal was the check's, and is dealt with.
bool hls_check_signal(int number, const siginfo_t *details, void *context);
