// SPDX-License-Identifier: LGPL-3.0-or-later
// Has the processor sample loads.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "tools/collector/chain.h"
#include "tools/collector/data-source.h"
#include "tools/collector/domains.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/owners.h"
#include "tools/collector/rings.h"
#include "tools/collector/samples.h"
#include "tools/collector/ticker.h"
#include "tools/events/events.h"
#include "tools/events/paranoia.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Loads that took over 64 cycles. Before Haswell the event has only the second name.
#define INTEL_EVENT "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=64:precise=2"
#define OLD_INTEL_EVENT "MEM_TRANS_RETIRED:LATENCY_ABOVE_THRESHOLD:ldlat=64:precise=2"
// libpfm4 has no encoding for this.
#define AMD_EVENT_TYPE "/sys/bus/event_source/devices/ibs_op/type"

enum {
    INTEL_PERIOD = 2003,
    AMD_PERIOD = 1 << 16, // Operations of any sort.
    AMD_COUNTS_OPERATIONS = 1 << 19,
    AMD_PERIOD_STEP = 16, // The kernel refuses other periods.
    // Whatever the job's period, these give some 200 samples of idle memory, of the 25 needed.
    IDLE_PERIOD = 125 * AMD_PERIOD_STEP,
    IDLE_LAPS = 200,
    KNOWN_THREADS = 4096,
};

static uint64_t period;
static uint64_t lost;
static uint64_t drain_count;
static const char *idle_chain;

// The number that follows `prefix` at the start of the file, or -1.
static int number_in(const char *path, const char *prefix) {
    char line[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    bool fits = fgets(line, sizeof line, file) && strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    return fits ? (int)strtol(line + strlen(prefix), NULL, 10) : -1;
}

// Threads inherit their rank's name. Those of the runtime and of child processes have no index. A
// new thread may not have its name yet, so that answer holds for only one drain.
static int index_of_thread(uint32_t thread) {
    static struct known {
        uint32_t thread;
        int index;
        uint64_t drain;
    } known[KNOWN_THREADS];
    struct known *entry = &known[thread % KNOWN_THREADS];
    if (entry->thread != thread || (entry->index == HLS_NO_INDEX && entry->drain != drain_count)) {
        char path[64];
        snprintf(path, sizeof path, "/proc/self/task/%u/comm", thread);
        *entry = (struct known){thread, hls_index_of(number_in(path, "rank ")), drain_count};
    }
    return entry->index;
}

static struct raw_sample_class class_of(const struct sample *sample) {
    return (struct raw_sample_class){.domain = domain_of(sample->processor),
                                     .source = source_of(sample->data_source),
                                     .is_plain = is_plain(sample->data_source),
                                     .is_timed = true};
}

static void take_idle_sample(const struct sample *sample) {
    struct raw_sample_class class = class_of(sample);
    class.is_idle = true;
    if (sample->address - (uintptr_t)idle_chain < CHAIN_BYTES)
        add_sample(class, 0, sample->latency, IDLE_PERIOD);
}

// AMD's samples are of any operation, and only those of loads and stores have an address.
static void take_sample(const struct sample *sample) {
    int index = sample->address ? index_of_thread(sample->thread) : HLS_NO_INDEX;
    if (index == HLS_NO_INDEX)
        return;
    struct raw_sample_class class = class_of(sample);
    struct ledger *ledger = ledger_holding(sample->address, index);
    pthread_mutex_lock(&ledger->lock);
    // The block may have been freed since.
    const struct block *block =
        find_block(ledger, sample->address) ?: block_at(ledger, sample->address);
    struct object *object =
        block ? block->object : object_for(ledger, RAW_OTHER, &(struct site){0}, NULL);
    class.key = entry_of(ledger, object)->key;
    pthread_mutex_unlock(&ledger->lock);
    add_sample(class, sample->code, sample->latency, period);
}

static void drain(void) {
    drain_count++;
    lost += drain_rings(take_sample);
}

static struct ticker ticker = {drain, .nanoseconds = 5000000};

// Sampling a chain gives the idle latency in the samples' own unit.
static void measure_idle(int domain) {
    idle_chain = lay_chain(domain);
    for (int lap = 0; lap < IDLE_LAPS; lap++) {
        follow_chain(idle_chain);
        drain_rings(take_idle_sample);
    }
    free((char *)idle_chain);
}

static void measure_local_and_remote(void) {
    int own = domain_of(sched_getcpu());
    measure_idle(own);
    hwloc_obj_t other = NULL;
    while ((other = hwloc_get_next_obj_by_type(real_machine, HWLOC_OBJ_PU, other)) &&
           domain_of(other->os_index) == own)
        continue;
    if (other)
        measure_idle(domain_of(other->os_index));
}

static const char *choose_event(struct perf_event_attr *event) {
    int amd_type = number_in(AMD_EVENT_TYPE, "");
    if (amd_type >= 0 && !*request.sample_event) {
        *event = (struct perf_event_attr){.type = amd_type, .config = AMD_COUNTS_OPERATIONS};
        period = roundup(request.sample_period ?: AMD_PERIOD, AMD_PERIOD_STEP);
        return NULL;
    }
    const struct events *events = open_events();
    if (!events)
        return dlerror();
    period = request.sample_period ?: INTEL_PERIOD;
    if (*request.sample_event)
        return events->encode_event(request.sample_event, event);
    if (events->encode_event(INTEL_EVENT, event) && events->encode_event(OLD_INTEL_EVENT, event))
        return "this machine offers neither PEBS nor IBS, as is usual in a virtual one";
    return NULL;
}

static const char *sample_one_in(uint64_t events, struct perf_event_attr event) {
    event.sample_period = events;
    int error = open_rings(event);
    if (error == EACCES || error == EPERM)
        return PARANOIA_REMEDY;
    if (error == ENOMEM)
        return "the kernel grants no memory for the samples; let other recordings end, or raise "
               "'ulimit -l'";
    if (error)
        return hls_format("the kernel cannot sample the event (%s), as is usual in a virtual "
                          "machine",
                          strerror(error));
    return NULL;
}

const char *start_sampling(void) {
    struct perf_event_attr event = {0};
    const char *failure = choose_event(&event);
    failure = failure ?: sample_one_in(IDLE_PERIOD, event);
    if (failure)
        return failure;
    measure_local_and_remote();
    close_rings();
    failure = sample_one_in(period, event);
    if (!failure)
        start_ticker(&ticker);
    return failure;
}

void stop_sampling(void) {
    stop_ticker(&ticker);
    drain();
    if (lost > 0)
        append_note("the kernel lost about %" PRIu64 " samples on %s; raise --sample-period", lost,
                    node->host);
}
