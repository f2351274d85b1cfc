// SPDX-License-Identifier: LGPL-3.0-or-later
// Estimates latency where loads cannot be sampled.
#include "runtime/clock.h"
#include "tools/collector/chain.h"
#include "tools/collector/domains.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/ticker.h"

#include <sched.h>

enum {
    IDLE_LAPS = 25,
    IDLE_REST = 2000000 // Nanoseconds. A core that has slept is slower, as it will be in the job.
};

static const char *chain;

static void run_lap(double seconds) {
    append_entry(RAW_PROBE, &(struct raw_probe){seconds, follow_chain(chain)},
                 sizeof(struct raw_probe), NULL);
}

static void probe(void) {
    run_lap(hls_seconds(CLOCK_REALTIME));
}

static struct ticker ticker = {probe, .nanoseconds = 20000000, .slows_down = true};

// The thread stays in the chain's domain, or distance would pass for contention.
void start_probe(void) {
    cpu_set_t allowed, near;
    sched_getaffinity(0, sizeof allowed, &allowed);
    CPU_ZERO(&near);
    int domain = -1;
    for (int processor = 0; processor < CPU_SETSIZE; processor++) {
        if (CPU_ISSET(processor, &allowed) && (domain < 0 || domain_of(processor) == domain)) {
            domain = domain_of(processor);
            CPU_SET(processor, &near);
        }
    }
    sched_setaffinity(0, sizeof near, &near);
    chain = lay_chain(domain);
    for (int lap = 0; lap < IDLE_LAPS; lap++) {
        nanosleep(&(struct timespec){.tv_nsec = IDLE_REST}, NULL);
        run_lap(0);
    }
    start_ticker(&ticker);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

void stop_probe(void) {
    stop_ticker(&ticker);
}
