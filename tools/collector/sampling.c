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
#include "tools/collector/pmu.h"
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
#include <unistd.h>

#define INTEL_PMU "cpu"
#define INTEL_HYBRID_PMU "cpu_core"
#define AMD_PMU "ibs_op"
#define RANK_NAME "rank "

enum {
    INTEL_PERIOD = 2003,
    INTEL_LEAST_CYCLES = 64,
    AMD_PERIOD = 1 << 16, // Operations of any sort.
    AMD_PERIOD_STEP = 16, // The kernel refuses other periods.
    // Whatever the job's period, these give some 200 samples of idle memory, of the 25 needed.
    IDLE_PERIOD = 125 * AMD_PERIOD_STEP,
    IDLE_LAPS = 200,
    KNOWN_THREADS = 4096,
};

static struct perf_event_attr event;
static enum subject subject = OWN_THREADS;
static bool is_ibs;
static uint64_t period;
static uint64_t lost;
static uint64_t drain_count;
static const char *idle_chain;
static bool has_idle_sample;

// The rank in the thread's name, or -1.
static int rank_of_thread(uint32_t thread) {
    char text[64];
    snprintf(text, sizeof text, "/proc/self/task/%u/comm", thread);
    FILE *file = fopen(text, "re");
    if (!file)
        return -1;
    bool fits = fgets(text, sizeof text, file) && strncmp(text, RANK_NAME, strlen(RANK_NAME)) == 0;
    fclose(file);
    return fits ? (int)strtol(text + strlen(RANK_NAME), NULL, 10) : -1;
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
    if (entry->thread != thread || (entry->index == HLS_NO_INDEX && entry->drain != drain_count))
        *entry = (struct known){thread, hls_index_of(rank_of_thread(thread)), drain_count};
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
    if (sample->address - (uintptr_t)idle_chain >= CHAIN_BYTES ||
        sample->process != (uint32_t)getpid())
        return;
    add_sample(class, 0, sample->latency, IDLE_PERIOD);
    has_idle_sample |= class.source != RAW_ELSEWHERE;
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

static bool choose_ibs(void) {
    if (!choose_pmu(AMD_PMU, &event))
        return false;
    set_field(AMD_PMU, "cnt_ctl", true, &event); // Counts operations, and not cycles.
    // IBS cannot leave the kernel out, which takes privileges, but newer drivers filter for it.
    event.exclude_kernel = set_field(AMD_PMU, "swfilt", true, &event);
    period = roundup(request.sample_period ?: AMD_PERIOD, AMD_PERIOD_STEP);
    is_ibs = true;
    return true;
}

static bool choose_pebs(void) {
    if (!choose_pmu(INTEL_PMU, &event) || !set_named_event(INTEL_PMU, "mem-loads", &event))
        return false;
    set_field(INTEL_PMU, "ldlat", INTEL_LEAST_CYCLES, &event);
    event.precise_ip = 2;
    event.exclude_kernel = event.exclude_hv = true;
    return true;
}

static const char *choose_event(void) {
    period = request.sample_period ?: INTEL_PERIOD;
    if (*request.sample_event) {
        const struct events *events = open_events();
        return events ? events->encode_event(request.sample_event, &event) : dlerror();
    }
    if (choose_ibs() || choose_pebs())
        return NULL;
    if (choose_pmu(INTEL_HYBRID_PMU, &event))
        return "this processor has two kinds of core, whose latencies cannot be compared";
    return "the kernel offers neither PEBS nor IBS, as is usual in a virtual machine and on a "
           "processor that is newer than the kernel";
}

static const char *explain(int error) {
    bool is_forbidden = error == EACCES || error == EPERM;
    if (is_forbidden && subject == ALL_PROCESSES)
        return "this kernel has IBS only for whole processors; use Linux 6.2 or later, or have "
               "kernel.perf_event_paranoid set to 0";
    if (is_forbidden)
        return PARANOIA_REMEDY;
    if (error == ENOMEM)
        return "the kernel grants no memory for the samples; let other recordings end, or raise "
               "'ulimit -l'";
    if (error == ENOENT || error == EOPNOTSUPP)
        return "the kernel cannot sample the event here, as is usual in a virtual machine";
    return hls_format("the kernel refuses the event (%s)", strerror(error));
}

static const char *sample_one_in(uint64_t events) {
    event.sample_period = events;
    int error = open_rings(event, subject);
    if (error == EINVAL && is_ibs) { // Up to Linux 6.1, it cannot follow a thread.
        subject = ALL_PROCESSES;
        error = open_rings(event, subject);
    }
    return error ? explain(error) : NULL;
}

const char *start_sampling(void) {
    const char *failure = choose_event() ?: sample_one_in(IDLE_PERIOD);
    if (failure)
        return failure;
    measure_local_and_remote();
    close_rings();
    if (!has_idle_sample && !*request.sample_event)
        return is_ibs ? "the kernel does not say which of IBS's samples are loads from memory; use "
                        "Linux 6.1 or later"
                      : "PEBS gave no sample of a load from memory";
    failure = sample_one_in(period);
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
