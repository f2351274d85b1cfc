// SPDX-License-Identifier: LGPL-3.0-or-later
// A signal that would kill one rank's process kills the job, so say whose it was.
#include "runtime/job/job.h"
#include "runtime/preload/preload.h"
#include "runtime/process/process.h"
#include "runtime/stacks/source.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    KILLED_STATUS = 128 // Plus the signal's number, as shells and mpirun report it.
};

static pid_t job_process;
static const char *descriptions[NSIG]; // strsignal is not safe in a handler.

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void report_crash(int number, siginfo_t *details, void *context) {
    int index = hls_current_index();
    bool from_outside = details->si_code == SI_USER && details->si_pid != job_process;
    if (index == HLS_NO_INDEX || from_outside || getpid() != job_process) {
        die_of(number);
        return;
    }
    // Had the rank been a process, this thread would have ended with it.
    while (hls_signals_have_ended(index))
        pause();
    hls_announce_stop("rank %d was killed by signal %d (%s)", hls_rank_of(index), number,
                      descriptions[number]);
    hls_print_crash(details, context);
    struct rlimit core;
    getrlimit(RLIMIT_CORE, &core);
    if (core.rlim_cur == 0)
        _exit(KILLED_STATUS + number);
    die_of(number);
}

void report_crashes(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGTRAP,
                                SIGSYS,  SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXFSZ};
    job_process = getpid();
    struct sigaction report = {.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        descriptions[fatal[i]] = strsignal(fatal[i]);
        // A sanitizer's handler says more than ours.
        struct sigaction present;
        if (sigaction(fatal[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(fatal[i], &report, NULL);
    }
}
