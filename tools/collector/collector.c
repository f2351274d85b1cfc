// SPDX-License-Identifier: LGPL-3.0-or-later
// The part of `hlsprof record` that runs inside the job. raw.h says what it leaves behind.
#include "runtime/job/job.h"
#include "runtime/record/record.h"
#include "tools/collector/domains.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"

#include <stdlib.h>
#include <string.h>

static void start_latency(void) {
    find_domains();
    const char *failure = start_sampling();
    if (!failure)
        return;
    if (*request.sample_event)
        hls_stop(EXIT_FAILURE, "cannot sample %s: %s", request.sample_event, failure);
    append_note("a probe thread estimated the latency, since loads could not be sampled: %s",
                failure);
    node->is_probed = true;
    start_probe();
}

static void start(const char *folder) {
    if (!open_log(folder)) {
        hls_collector = NULL;
        return;
    }
    start_ledgers();
    start_allocations();
    if (request.share)
        start_sharing();
    if (request.writes)
        start_writes();
    if (request.cache) {
        start_caches();
        start_misses();
    }
    log_machine();
    if (request.latency)
        start_latency();
    if (*request.counters) // Last, so that the above is not counted.
        start_timeline();
    node->has_begun = true;
}

static void *replace(const struct replacement *list, const char *name, void *function) {
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->function ?: function;
}

static void *replacement_for(const char *name, void *function) {
    if (follows_objects())
        function = wrap_mmap(name, function) ?: replace(allocation_replacements, name, function);
    if (request.cache)
        function = replace(access_replacements, name, function);
    return (request.writes ? wrap_input(name, function) : NULL) ?: function;
}

static void clone_mapped(const char *path, char *base) {
    if (request.writes)
        watch_clone(path, (uintptr_t)base);
}

static bool take_signal(int number, const siginfo_t *details, void *context) {
    return request.writes && handle_write_signal(number, details, context);
}

static void collective(const char *call) {
    if (request.writes)
        note_collective();
    if (request.share && call)
        compare_at_collective(call);
}

static void finish(void) {
    if (*request.counters)
        stop_timeline();
    if (request.latency)
        (node->is_probed ? stop_probe : stop_sampling)();
    if (request.share)
        compare_at_exit();
    if (follows_objects())
        log_last_residences();
    node->is_complete = true;
}

HLS_EXPORT const struct hls_collector hls_collector_entries = {
    start, replacement_for, clone_mapped, take_signal, collective, finish};
