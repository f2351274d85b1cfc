// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/sync/wait.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/registry/registry.h"
#include "runtime/sync/stall.h"

#include <sched.h>
#include <sys/param.h>

// A rank with a core of its own polls for about a millisecond, far longer than a wake-up takes.
// It yields after the first microseconds, in case one of its threads or another job wants the core.
enum {
    SPINS = 1000,
    YIELDS = 1000,
    OVERSUBSCRIBED_YIELDS = 16
};

enum {
    TIMED_STALLS = 256,
    TIMINGS = 3,
};

// For a line to arrive, and a rank to leave its call and make the next. Too much costs half of the
// excess, and too little some 30 ns.
static const int NANOSECONDS_FOR[HLS_ANSWER_COUNT] = {
    [HLS_SHORT_LETTER] = 28,
    [HLS_LONG_LETTER] = 70,
    [HLS_COLLECTIVE] = 52,
    [HLS_LONGEST_SINGLE] = 300,
};

struct hls_bell *hls_bells;
int hls_stalls_for[HLS_ANSWER_COUNT];
static void (*_Atomic *progress_functions)(void);
static unsigned spins;
static unsigned polls_before_sleep;

static void time_stalls(void) {
    int64_t shortest = INT64_MAX;
    for (int timing = 0; timing < TIMINGS; timing++) {
        int64_t start = hls_nanoseconds(CLOCK_MONOTONIC);
        hls_hold_back(TIMED_STALLS);
        int64_t spent = hls_nanoseconds(CLOCK_MONOTONIC) - start;
        shortest = MIN(shortest, MAX(spent, TIMED_STALLS));
    }
    for (int answer = 0; answer < HLS_ANSWER_COUNT; answer++)
        hls_stalls_for[answer] =
            (int)howmany((int64_t)NANOSECONDS_FOR[answer] * TIMED_STALLS, shortest);
}

void hls_waiting_start(void) {
    if (!hls_job->oversubscribed)
        time_stalls();
    hls_bells = hls_allocate_common(hls_job->node_size, sizeof *hls_bells);
    progress_functions = hls_allocate(hls_job->node_size, sizeof *progress_functions);
    spins = hls_job->oversubscribed ? 0 : SPINS;
    polls_before_sleep = hls_job->oversubscribed ? OVERSUBSCRIBED_YIELDS : SPINS + YIELDS;
}

// Sleeping takes two calls, so that the caller tests its condition once more in between.
static void arm_or_sleep(struct hls_wait *wait) {
    struct hls_bell *bell = &hls_bells[wait->index];
    if (!wait->armed_state) {
        hls_bells->armed_on_node++;
        uint32_t state = atomic_fetch_or(&bell->state, 1);
        if (state & 1)
            hls_bells->armed_on_node--;
        wait->armed_state = state | 1;
        atomic_thread_fence(memory_order_seq_cst); // Pairs with the fence in hls_ring.
        return;
    }
    bell->sleeper_is_alone = wait->is_alone;
    bell->sleepers++;
    hls_rank_kind->sleep(&bell->state, wait->armed_state);
    bell->sleepers--;
    hls_testify_if_asked(wait);
    wait->armed_state = 0;
    wait->polls = 0;
}

void hls_pause(struct hls_wait *wait) {
    HLS_NOTIFY(pause_begins, wait);
    if (wait->polls >= polls_before_sleep)
        arm_or_sleep(wait);
    else if (wait->polls++ < spins)
        hls_relax_processor();
    else
        sched_yield();
    HLS_NOTIFY(pause_ends, wait);
}

void hls_wake(struct hls_bell *bell) {
    uint32_t state = atomic_load(&bell->state);
    // Of several ringers, the one that makes the state even wakes the sleepers.
    if (!(state & 1) || !atomic_compare_exchange_strong(&bell->state, &state, state + 1))
        return;
    hls_bells->armed_on_node--;
    hls_rank_kind->wake_all(&bell->state);
}

void hls_set_progress(int index, void (*progress)(void)) {
    atomic_store(&progress_functions[index], progress);
}

void hls_progress(int index) {
    void (*progress)(void) = atomic_load(&progress_functions[index]);
    if (progress)
        progress();
}
