// SPDX-License-Identifier: LGPL-3.0-or-later
// All use of PAPI and libpfm4. They are slow to load, so this is a library that hlsprof and the
// collector open only when they need it.
#pragma once

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OWN_EVENT_PREFIX "sde:::HLS::"
#define DEFAULT_EVENTS                                                                       \
    "perf::PAGE-FAULTS,perf::TASK-CLOCK," OWN_EVENT_PREFIX "MESSAGE_BYTES," OWN_EVENT_PREFIX \
    "COLLECTIVE_BYTES," OWN_EVENT_PREFIX "WAIT_TIME," OWN_EVENT_PREFIX "HLS_BYTES"

enum {
    MOST_COUNTERS = 128
};

// The runtime's own counts.
enum own_event {
    MESSAGE_BYTES,
    COLLECTIVE_BYTES,
    WAIT_TIME,
    HLS_BYTES,
    OWN_EVENTS
};
typedef uint64_t own_reader(enum own_event event);

struct counter {
    char component[32];
    char unit[32];
    bool is_level; // Its value is a state, and not a sum since the start.
};

// A function that returns text returns NULL, or else the cause of its failure and the remedy.
struct events {
    // Called first, and once.
    const char *(*start_papi)(own_reader *read_own);
    // Will count in the calling thread, and in those that it starts later.
    const char *(*add_counter)(const char *name, struct counter *counter);
    const char *(*start_counting)(void);
    // In the order of adding. Any one thread at a time may call it.
    const char *(*read_counters)(double values[MOST_COUNTERS]);
    // Prints `hlsprof counters`.
    void (*list_counters)(void);
    // For perf_event_open, in user mode. It needs no `start_papi`.
    const char *(*encode_event)(const char *name, struct perf_event_attr *attributes);
};

// Returns NULL with the cause in dlerror.
static inline const struct events *open_events(void) {
    void *library = dlopen("libhls-events.so", RTLD_NOW);
    return library ? dlsym(library, "hls_events") : NULL;
}
