// SPDX-License-Identifier: LGPL-3.0-or-later
// Samples from perf_event_open. An event that threads inherit can be mapped only if it is tied to a
// processor, so each processor has its own ring.
#pragma once

#include <linux/perf_event.h>
#include <stdint.h>

// The body of a PERF_RECORD_SAMPLE, in the order of perf_event_open(2).
struct sample {
    uint64_t code;
    uint32_t process, thread;
    uint64_t address;
    uint32_t processor, reserved;
    uint64_t latency;
    uint64_t data_source;
};

// Whom to sample, as the `pid` of perf_event_open.
enum subject {
    ALL_PROCESSES = -1,
    OWN_THREADS = 0 // The caller, and those that it starts later.
};

// `event` names the event and its period. Returns 0, or errno with nothing left open.
int open_rings(struct perf_event_attr event, enum subject subject);
void close_rings(void);

// Passes on the samples that have come since the last call. Returns about how many were lost.
uint64_t drain_rings(void (*take)(const struct sample *sample));
