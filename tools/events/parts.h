// SPDX-License-Identifier: LGPL-3.0-or-later
// What the files of this library share.
#pragma once

#include "tools/events/events.h"

// The text lasts until the next call.
const char *say(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The cause and the remedy, for PAPI's `error` on adding an event of that component.
const char *explain_refusal(int component, int error);

const char *explain_disabling(int component);

// Makes an empty event set for the component. Returns PAPI's error.
int create_set(int component, int *set);

enum {
    NOT_SOFTWARE = 1 // PAPI's errors are negative.
};

// Starts to count. Returns that or PAPI's error.
int open_software_event(const char *name, int *descriptor);

// Prints those that can be counted, for when PAPI does not list them.
void list_software_events(void);

// Whether libpfm4 has the events of this processor's cores. If not, PAPI disables all of the
// kernel's.
bool knows_processor(void);

struct own {
    enum own_event event;
    const char *name;
    const char *description;
    struct counter counter;
};

// Returns NULL for any other name.
const struct own *own_named(const char *name);
void list_own_counters(void);

// A line of `hlsprof counters`.
void print_counter(const char *name, const char *description);

const char *start_papi(own_reader *read_own);
const char *add_counter(const char *name, struct counter *counter);
const char *start_counting(void);
const char *read_counters(double values[MOST_COUNTERS]);
void list_counters(void);
const char *encode_event(const char *name, struct perf_event_attr *attributes);
