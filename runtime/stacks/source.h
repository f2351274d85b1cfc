// SPDX-License-Identifier: LGPL-3.0-or-later
// Says where in the source a piece of code is, and whose doing. What memcpy, a Fortran READ or
// std::vector does is the doing of their caller.
#pragma once

#include "runtime/job/ranks.h"
#include "runtime/stacks/owners.h"

#include <signal.h>

// As hls_location_of, but also in an object that the ranks share. Outside any, the module is "".
HLS_EXPORT struct hls_location hls_locate(const void *code);

// Such as "eos.c:41", or "fill+0x1c in eos" without debug information. It is never freed.
HLS_EXPORT const char *hls_source_line(const void *code);

// The innermost code of the user's own that led to `resumption`, as in walk.h, or with NULL to this
// call. If there is none, it returns where the search began.
HLS_EXPORT const void *hls_users_code(const void *resumption);

// That code's line and its nearest callers', such as "io.c:12, called from eos.c:77".
struct hls_trail {
    char text[400];
};
struct hls_trail hls_source_trail(const void *resumption);

// Whose doing is what happens at `resumption`.
enum hls_owner hls_doer_of(const void *resumption);

// From a signal handler: prints on descriptor 2 the calls that led to the signal.
HLS_EXPORT void hls_print_crash(const siginfo_t *details, ucontext_t *context);
