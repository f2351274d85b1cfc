// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's process ID, and how it sends, handles and waits for signals.
#include "runtime/clock.h"
#include "runtime/libc/state.h"

#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

HLS_EXPORT int OWN(sigaction)(int number, const struct sigaction *action,
                              struct sigaction *previous) {
    return rank.is_forked ? sigaction(number, action, previous)
                          : hls_signal_action(rank.index, number, action, previous);
}
ALIAS(__sigaction, sigaction);

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct sigaction previous;
    return OWN(sigaction)(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

HLS_EXPORT sighandler_t OWN(signal)(int number, sighandler_t handler) {
    return set_handler(number, handler, SA_RESTART);
}
ALIAS(bsd_signal, signal);
ALIAS(ssignal, signal);

// What `signal` means under -std=c99.
HLS_EXPORT sighandler_t OWN(__sysv_signal)(int number, sighandler_t handler) {
    return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}
ALIAS(sysv_signal, __sysv_signal);

HLS_EXPORT int OWN(sigignore)(int number) {
    return set_handler(number, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

HLS_EXPORT int OWN(siginterrupt)(int number, int interrupts) {
    struct sigaction action;
    if (OWN(sigaction)(number, NULL, &action) != 0)
        return -1;
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return OWN(sigaction)(number, &action, NULL);
}

// Programs name files and seed generators with it. A thread's ID is as unique, and in /proc too.
HLS_EXPORT pid_t OWN(getpid)(void) {
    return rank.is_forked ? getpid() : rank.id;
}

HLS_EXPORT pid_t OWN(getppid)(void) {
    return rank.is_forked && getppid() == rank.job ? rank.id : getppid();
}

// To the kernel, the ID of any rank means the whole job. Returns false if `process` is no rank.
static bool send_to_rank(pid_t process, int number, int code, union sigval value) {
    int index = hls_index_with_id(process);
    if (index == HLS_NO_INDEX)
        return false;
    if (rank.is_forked || number <= 0 || number >= NSIG || number == SIGKILL || number == SIGSTOP)
        return tgkill(rank.job, process, number) == 0;
    siginfo_t details = {.si_signo = number, .si_code = code};
    details.si_pid = rank.id;
    details.si_uid = getuid();
    details.si_value = value;
    hls_signal_rank(index, &details);
    return true;
}

HLS_EXPORT int OWN(kill)(pid_t process, int number) {
    // Under mpirun each rank leads a group.
    if (number != 0 && !is_alone() &&
        (process == 0 || process == -getpgrp() || process == -rank.id))
        hls_refuse_call("kill for its process group");
    return send_to_rank(process, number, SI_USER, (union sigval){0}) ? 0 : kill(process, number);
}

HLS_EXPORT int OWN(killpg)(pid_t group, int number) {
    return group < 0 ? fail_with(EINVAL) : OWN(kill)(-group, number);
}

// The rank leads a group already. The job must stay in its own, which Ctrl-C reaches.
HLS_EXPORT int OWN(setpgid)(pid_t process, pid_t group) {
    if (rank.is_forked || (process != 0 && process != rank.id))
        return setpgid(process, group);
    if (group != 0 && group != rank.id && group != getpgrp())
        hls_refuse_call("setpgid");
    return 0;
}
ALIAS(__setpgid, setpgid);

HLS_EXPORT int OWN(setpgrp)(void) {
    return OWN(setpgid)(0, 0);
}

HLS_EXPORT int OWN(sigqueue)(pid_t process, int number, union sigval value) {
    return send_to_rank(process, number, SI_QUEUE, value) ? 0 : sigqueue(process, number, value);
}

HLS_EXPORT int OWN(tgkill)(pid_t process, pid_t thread, int number) {
    bool is_rank = hls_index_with_id(process) != HLS_NO_INDEX;
    return (int)syscall(SYS_tgkill, is_rank ? rank.job : process, thread, number);
}

HLS_EXPORT int OWN(sigtimedwait)(const sigset_t *signals, siginfo_t *given,
                                 const struct timespec *limit) {
    if (rank.is_forked)
        return sigtimedwait(signals, given, limit);
    hls_await_signals(rank.index, signals);
    siginfo_t *details = given ?: &(siginfo_t){0};
    int64_t begun = hls_nanoseconds(CLOCK_MONOTONIC);
    struct timespec left = limit ? *limit : (struct timespec){0};
    for (;;) {
        int number = sigtimedwait(signals, details, limit ? &left : NULL);
        if (number < 0 || hls_claim_signal(details))
            return number;
        if (limit && limit->tv_sec < INT_MAX) {
            int64_t end = begun + limit->tv_sec * HLS_SECOND + limit->tv_nsec;
            int64_t rest = end - hls_nanoseconds(CLOCK_MONOTONIC);
            left = HLS_TIMESPEC(MAX(rest, 0));
        }
    }
}

HLS_EXPORT int OWN(sigwaitinfo)(const sigset_t *signals, siginfo_t *details) {
    return OWN(sigtimedwait)(signals, details, NULL);
}

HLS_EXPORT int OWN(sigwait)(const sigset_t *signals, int *number) {
    int taken = TEMP_FAILURE_RETRY(OWN(sigwaitinfo)(signals, NULL));
    if (taken < 0)
        return errno;
    *number = taken;
    return 0;
}

HLS_EXPORT int OWN(signalfd)(int given, const sigset_t *signals, int flags) {
    int descriptor = signalfd(given, signals, flags);
    if (descriptor >= 0 && !rank.is_forked) {
        hls_await_signals(rank.index, signals);
        set_role(descriptor, TAKES_SIGNALS);
    }
    return descriptor;
}

// A child's status lies where the value of another signal does.
static bool claim_record(struct signalfd_siginfo *record) {
    siginfo_t details = {.si_signo = (int)record->ssi_signo,
                         .si_errno = record->ssi_errno,
                         .si_code = record->ssi_code};
    details.si_pid = (pid_t)record->ssi_pid;
    details.si_uid = record->ssi_uid;
    details.si_ptr = (void *)(record->ssi_ptr ?: (unsigned)record->ssi_status);
    if (!hls_claim_signal(&details))
        return false;
    record->ssi_errno = details.si_errno;
    record->ssi_code = details.si_code;
    record->ssi_pid = details.si_pid;
    record->ssi_status = details.si_signo == SIGCHLD ? details.si_status : 0;
    return true;
}

// Any rank's descriptor can yield a signal that was sent to the whole job.
ssize_t read_signals(int descriptor, void *buffer, size_t size) {
    struct signalfd_siginfo record;
    if (size < sizeof record)
        return fail_with(EINVAL);
    do {
        if (read(descriptor, &record, sizeof record) < 0)
            return -1;
    } while (!claim_record(&record));
    memcpy(buffer, &record, sizeof record);
    return sizeof record;
}
