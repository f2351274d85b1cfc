// SPDX-License-Identifier: LGPL-3.0-or-later
// A signal that would kill one rank's process kills the job, so say whose it was. If it came from
// outside, the other ranks first get SIGTERM and a moment to save their work, as under mpirun.
#include "runtime/check/check.h"
#include "runtime/check/pointers.h"
#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/preload/preload.h"
#include "runtime/process/process.h"
#include "runtime/signals.h"
#include "runtime/stacks/source.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    KILLED_STATUS = 128, // Plus the signal's number, as shells and mpirun report it.
    SECONDS_TO_SAVE = 2,
};

static pid_t job_process;
static const char *descriptions[NSIG]; // strsignal is not safe in a handler.
static _Atomic int ending_signal;
static _Atomic int64_t deadline;

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

bool is_signalled(void) {
    return ending_signal;
}

// Whoever sends the usual two knows why the job ends.
void end_if_signalled(void) {
    int number = ending_signal;
    if (!number || ((hls_any_rank_heeds(number) || hls_any_rank_heeds(SIGTERM)) &&
                    (!deadline || hls_nanoseconds(CLOCK_MONOTONIC) < deadline)))
        return;
    if (number == SIGINT || number == SIGTERM)
        hls_finish_output();
    else
        hls_announce_stop("the job was killed by signal %d (%s)", number, descriptions[number]);
    die_of(number);
    hls_mask_signal(SIG_UNBLOCK, number);
}

static void begin_to_end(int number) {
    if (atomic_compare_exchange_strong(&ending_signal, &(int){0}, number)) {
        deadline = hls_nanoseconds(CLOCK_MONOTONIC) + SECONDS_TO_SAVE * HLS_SECOND;
        if (number != SIGTERM)
            hls_ask_ranks_to_end();
    }
    end_if_signalled();
}

static void report_crash(int number, siginfo_t *details, void *context) {
    int index = hls_current_index();
    if (getpid() == job_process &&
        (hls_is_from_outside(details) || hls_is_loss_of_output(number))) {
        begin_to_end(number);
        return;
    }
    if (index == HLS_NO_INDEX || getpid() != job_process) {
        die_of(number);
        return;
    }
    // Had the rank been a process, this thread would have ended with it.
    while (hls_rank_has_ended(index))
        pause();
    hls_stop_if_trapped(number, details, context);
    hls_announce_stop("rank %d was killed by signal %d (%s)", hls_rank_of(index), number,
                      descriptions[number]);
    hls_print_crash(details, context);
    struct rlimit core;
    getrlimit(RLIMIT_CORE, &core);
    // A debugger may have passed over the fault, which could have been one of the checks'.
    if (core.rlim_cur == 0 && !hls_is_traced())
        _exit(KILLED_STATUS + number);
    die_of(number);
}

// A sanitizer's or a profiler's handler says more than ours.
static bool report(int number) {
    descriptions[number] = hls_format("%s", strsignal(number));
    struct sigaction action = {.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction present;
    return sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL &&
           sigaction(number, &action, NULL) == 0;
}

void report_crashes(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    static const int others[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGUSR1, SIGUSR2, SIGPIPE, SIGALRM,
                                 SIGTERM, SIGXCPU, SIGVTALRM, SIGXFSZ, SIGPROF, SIGIO,   SIGPWR};
    job_process = getpid();
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        report(faults[i]);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (report(others[i]))
            hls_take_over_signal(others[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        if (report(number))
            hls_take_over_signal(number);
}
