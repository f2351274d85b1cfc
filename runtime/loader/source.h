// SPDX-License-Identifier: LGPL-3.0-or-later
// Says where in the source a piece of code is. A separate program reads the debug information, so
// that libdw is not loaded into every job, and a damaged heap cannot get in the way.
#pragma once

#include "runtime/export.h"

#include <signal.h>
#include <stdbool.h>

// Such as "eos.c:41", or "fill+0x1c in eos" without debug information.
HLS_EXPORT const char *hls_source_line(const void *code);

// Whether the code is a template or inline function of an installed library.
bool hls_is_in_system_header(const void *code);

// An address in the call by which the calling thread's program last entered HLS or MPI.
HLS_EXPORT void *hls_calling_code(void);

// From a signal handler: prints on descriptor 2 the calls that led to the signal.
HLS_EXPORT void hls_print_crash(const siginfo_t *details, ucontext_t *context);
