// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/samples.h"

#include "runtime/job/job.h"
#include "runtime/stacks/source.h"
#include "tools/collector/domains.h"
#include "tools/collector/log.h"
#include "tools/collector/modules.h"

#include <pthread.h>
#include <sched.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    MISSES_PER_SAMPLE = 31 // A prime, so that no loop hides an access.
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *entries_by_class;

static int compare_classes(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct raw_sample_class));
}

void add_sample(struct raw_sample_class class, uintptr_t code, uint64_t latency, uint64_t loads) {
    struct hls_location location = hls_locate((void *)code);
    class.frame = *location.module ? frame_in(module_named(location.module), location.offset) : 0;
    pthread_mutex_lock(&lock);
    struct raw_samples **found = tfind(&class, &entries_by_class, compare_classes);
    if (!found)
        found = tsearch(append_entry(RAW_SAMPLES, &(struct raw_samples){.class = class},
                                     sizeof(struct raw_samples), NULL),
                        &entries_by_class, compare_classes);
    if (!found)
        hls_stop(EXIT_FAILURE, "out of memory for the samples of loads");
    (*found)->count++;
    (*found)->latency += latency;
    (*found)->loads += loads;
    pthread_mutex_unlock(&lock);
}

void sample_miss(uint64_t key, uintptr_t code, uintptr_t address) {
    static __thread unsigned misses;
    if (++misses % MISSES_PER_SAMPLE != 0)
        return;
    unsigned processor = sched_getcpu();
    struct raw_sample_class class = {
        .key = key,
        .domain = domain_of(processor),
        .source = is_remote((void *)address, processor) ? RAW_REMOTE : RAW_LOCAL,
        .is_plain = true,
    };
    add_sample(class, code, 0, MISSES_PER_SAMPLE * node->sets_per_sample);
}
