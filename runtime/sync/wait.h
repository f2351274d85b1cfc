// SPDX-License-Identifier: LGPL-3.0-or-later
// The one way that a rank waits for another: poll, and in the end sleep on the rank's own bell.
//
//     for (struct hls_wait wait = {.index = me}; !ready(); )      publish();
//         hls_pause(&wait);                                       hls_ring(waiter);
//
// One bell serves messages, collectives and barriers, so a rank asleep at any of them wakes to
// keep the others moving. Whoever makes a rank's condition true must ring it.
#pragma once

#include "arch-cache.h"
#include "runtime/export.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct hls_bell {
    HLS_APART _Atomic uint32_t state; // Odd while a thread may be asleep on it.
    // For stall.c.
    _Atomic int sleepers;
    _Atomic bool sleeper_is_alone;
    _Atomic bool has_exited;
    _Atomic int armed_on_node; // In the first bell: at least the number whose state is odd.
};

// Prints whom or what the rank waits for, such as "rank 3".
typedef void hls_explainer(const void *subject, FILE *text);

struct hls_wait {
    int index;
    unsigned polls;
    uint32_t armed_state;
    uint64_t paused_until; // For a subscriber.
    // For the report of a deadlock. All may be left out.
    bool is_alone; // No other thread of the rank may do anything that another rank waits for.
    const char *call;
    hls_explainer *explain;
    const void *subject;
};

// One per index, from hls_waiting_start on.
HLS_EXPORT extern struct hls_bell *hls_bells;

// Called once, after hls_job_start.
HLS_EXPORT void hls_waiting_start(void);

// Spins, yields or sleeps, according to how long the caller has waited.
HLS_EXPORT void hls_pause(struct hls_wait *wait);

// Where two ranks take turns in one cache line, a poll that only reads leaves it shared, and the
// answer takes a second transfer. So this one asks for the right to write too.
#define HLS_LOAD_TO_ANSWER(atomic) \
    (hls_claim_line(atomic), atomic_load_explicit(atomic, memory_order_acquire))

enum {
    HLS_PAUSES_FOR_AN_ANSWER = 32 // A rank waits so long on a short cut, about a round trip.
};

// Such a poll takes the line away, so one that comes before the answer costs two more transfers. A
// rank therefore first *holds back* for about as long as the other needs.
enum hls_answer {
    HLS_SHORT_LETTER,
    HLS_LONG_LETTER,
    HLS_COLLECTIVE,
    HLS_LONGEST_SINGLE, // That is worth it.
    HLS_ANSWER_COUNT,
};

// In calls of hls_stall_processor. All are 0 where ranks outnumber the processors.
HLS_EXPORT extern int hls_stalls_for[HLS_ANSWER_COUNT];

static inline void hls_hold_back(int stalls) {
    while (stalls-- > 0)
        hls_stall_processor();
}

HLS_EXPORT void hls_wake(struct hls_bell *bell);

// For a caller that has published with a sequentially consistent write, and so needs no fence.
static inline bool hls_any_may_sleep(void) {
    return hls_bells->armed_on_node > 0;
}

// To ring several ranks, call the first once and, if it says that any may sleep, the second for
// each.
static inline bool hls_prepare_to_ring(void) {
    // Pairs with the fence in hls_pause: either we see the sleeper or it sees what we published.
    atomic_thread_fence(memory_order_seq_cst);
    return hls_any_may_sleep();
}

static inline bool hls_is_armed(const struct hls_bell *bell) {
    return atomic_load(&bell->state) & 1;
}

static inline void hls_ring_prepared(int index) {
    if (hls_is_armed(&hls_bells[index]))
        hls_wake(&hls_bells[index]);
}

// Costs no system call unless the rank sleeps.
static inline void hls_ring(int index) {
    atomic_thread_fence(memory_order_seq_cst); // As above.
    hls_ring_prepared(index);
}

// Gives the runtime a function that moves the rank's pending operations, or NULL for none.
HLS_EXPORT void hls_set_progress(int index, void (*progress)(void));

// Calls that function. A rank that waits outside MPI does so before each hls_pause.
void hls_progress(int index);
