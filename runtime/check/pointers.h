// SPDX-License-Identifier: LGPL-3.0-or-later
// Keeps shared data from leading to one rank's private data or code.
#pragma once

#include "runtime/export.h"

#include <signal.h>

// Called once, before any rank starts. With the checks off it still sees to the code.
HLS_EXPORT void hls_pointers_start(void);

// From a signal handler: stops the job if it followed a shared pointer to private data.
HLS_EXPORT void hls_stop_if_trapped(int number, const siginfo_t *details, void *context);
