// SPDX-License-Identifier: LGPL-3.0-or-later
// What to say when the kernel refuses perf_event_open.
#pragma once

#define PARANOIA_REMEDY                                                                       \
    "the kernel does not permit it; have kernel.perf_event_paranoid set to 2 or less (1 for " \
    "AMD's IBS and events in the kernel, 0 for uncore events), and in a container allow "     \
    "perf_event_open"
