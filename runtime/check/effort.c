// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/effort.h"

#include "runtime/check/check.h"
#include "runtime/check/protection.h"
#include "runtime/clock.h"
#include "runtime/job/mistakes.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// In nanoseconds. Prices stand in for a clock, which would count the time that other ranks run.
enum {
    FAULT_PRICE = 4000,
    PROTECTION_PRICE = 4000, // Where there are no keys.
    ALLOWANCE = 50 * HLS_MILLISECOND,
    MOST_DEBT = ALLOWANCE + HLS_MILLISECOND,
    TIME_PER_EFFORT = 100,
    BETWEEN_LOOKS_FOR_DEBUGGER = 20 * HLS_MILLISECOND,
};

static __thread struct {
    int64_t free_of_debt_at;
    int64_t next_look;
    bool is_traced;
} thread __attribute__((tls_model("initial-exec")));

static int64_t now(void) {
    return hls_nanoseconds(CLOCK_MONOTONIC_COARSE);
}

static int64_t debt(void) {
    return hls_checks == HLS_CHECKS_EXACT ? 0 : (thread.free_of_debt_at - now()) / TIME_PER_EFFORT;
}

void spend_on_fault(bool with_step) {
    int64_t price = (FAULT_PRICE + (has_keys ? 0 : PROTECTION_PRICE)) * (with_step ? 2L : 1L);
    // Faults that are taken regardless must not run up a debt that outlasts their loop.
    int64_t time = now();
    thread.free_of_debt_at = MIN(MAX(thread.free_of_debt_at, time) + price * TIME_PER_EFFORT,
                                 time + (int64_t)MOST_DEBT * TIME_PER_EFFORT);
}

bool can_afford_faults(void) {
    return debt() < ALLOWANCE;
}

bool hls_is_traced(void) {
    if (now() < thread.next_look)
        return thread.is_traced;
    char status[512] = "";
    int file = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    (void)!read(file, status, sizeof status - 1);
    close(file);
    thread.next_look = now() + BETWEEN_LOOKS_FOR_DEBUGGER;
    return thread.is_traced = !strstr(status, "TracerPid:\t0");
}

// Half is kept for first writes, which find more for their price.
bool can_afford_steps(void) {
    return debt() < ALLOWANCE / 2 && !hls_is_traced();
}
