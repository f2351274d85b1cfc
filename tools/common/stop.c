// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/job/job.h"

#include <errno.h>
#include <stdlib.h>

// In a tool hls_stop speaks in the tool's name, and lets its exit handlers tidy up.
__attribute__((constructor)) static void stop_as_tool(void) {
    hls_speaker = program_invocation_short_name;
    hls_end_job = exit;
}
