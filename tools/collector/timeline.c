// SPDX-License-Identifier: LGPL-3.0-or-later
// Reads PAPI events for the whole process.
#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/record/tally.h"
#include "runtime/storage/variables.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/ticker.h"
#include "tools/events/events.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static const struct events *events;
static int counter_count;
static bool has_failed;

static uint64_t read_own(enum own_event event) {
    if (event == HLS_BYTES)
        return hls_bytes_in_copies();
    uint64_t sum = 0;
    for (const struct hls_tally *tally = hls_tallies; tally < hls_tallies + hls_job->node_size;
         tally++)
        sum += event == WAIT_TIME       ? hls_nanoseconds_paused(tally)
               : event == MESSAGE_BYTES ? tally->message_bytes
                                        : tally->collective_bytes;
    return sum;
}

static void take_readings(void) {
    if (has_failed)
        return;
    double values[MOST_COUNTERS], now = hls_seconds(CLOCK_REALTIME);
    const char *failure = events->read_counters(values);
    if (failure)
        append_note("the counters end early, because they could not be read: %s", failure);
    has_failed = failure;
    for (int number = 0; !failure && number < counter_count; number++)
        append_entry(RAW_READING, &(struct raw_reading){now, values[number], number},
                     sizeof(struct raw_reading), NULL);
}

static struct ticker ticker = {take_readings, .nanoseconds = 20000000, .slows_down = true};

static void add_counter(const char *name) {
    struct counter counter;
    const char *failure = events->add_counter(name, &counter);
    if (failure)
        hls_stop(EXIT_FAILURE, "cannot count %s: %s", name, failure);
    struct raw_counter entry = {.number = counter_count++, .is_level = counter.is_level};
    memcpy(entry.component, counter.component, sizeof entry.component);
    memcpy(entry.unit, counter.unit, sizeof entry.unit);
    append_entry(RAW_COUNTER, &entry, offsetof(struct raw_counter, name), name);
}

void start_timeline(void) {
    hls_tallies_start();
    events = open_events();
    if (!events)
        hls_stop(EXIT_FAILURE, "--counters needs PAPI: %s", dlerror());
    const char *failure = events->start_papi(read_own);
    for (char *rest = request.counters; !failure && rest;)
        add_counter(strsep(&rest, ","));
    failure = failure ?: events->start_counting();
    if (failure)
        hls_stop(EXIT_FAILURE, "cannot record counters: %s", failure);
    take_readings();
    start_ticker(&ticker);
}

void stop_timeline(void) {
    stop_ticker(&ticker);
    take_readings();
}
