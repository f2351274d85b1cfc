// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/lead.h"

#include "runtime/share/kernel.h"
#include "runtime/share/program/process.h"

#include <limits.h>
#include <linux/futex.h>

enum {
    NAP = 20 * HLS_MILLISECOND, // Nobody wakes a waiter if the helper dies.
    PATIENCE = 2 * HLS_SECOND,
};

_Atomic int helper_id;

// Waiters draw tickets, and a round serves those that were drawn before it began.
static _Atomic uint32_t drawn, served;
static uint32_t taken;
static _Atomic bool is_stuck;

void wait_for_helper(void) {
    int helper = helper_id;
    if (!helper || is_stuck || this_process.has_given_up || is_forked_child())
        return;
    uint32_t ticket = ++drawn;
    kernel(SYS_kill, helper, WAKING_SIGNAL);
    int64_t end = read_clock(CLOCK_MONOTONIC) + PATIENCE;
    for (uint32_t seen; (int32_t)(ticket - (seen = served)) > 0 && helper_id && !is_stuck;) {
        kernel(SYS_futex, &served, FUTEX_WAIT_PRIVATE, seen, &HLS_TIMESPEC(NAP));
        if (served == seen && read_clock(CLOCK_MONOTONIC) > end)
            is_stuck = true;
    }
}

void expect_no_helper(void) {
    is_stuck = true;
}

bool take_waiters(void) {
    taken = drawn;
    return taken != served;
}

void release_waiters(void) {
    is_stuck = false;
    if (atomic_exchange(&served, taken) != taken)
        kernel(SYS_futex, &served, FUTEX_WAKE_PRIVATE, INT_MAX);
}
