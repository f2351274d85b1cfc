// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's signal actions, its process ID and its alarm clock.
#include "runtime/libc/state.h"

#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static timer_t timer;
static bool has_timer;
static _Atomic pid_t waiters[NSIG]; // The thread that last waited for each signal.

HLS_EXPORT int OWN(sigaction)(int number, const struct sigaction *action,
                              struct sigaction *previous) {
    return rank.is_forked ? sigaction(number, action, previous)
                          : hls_signal_action(rank.index, number, action, previous);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct sigaction previous;
    return OWN(sigaction)(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

HLS_EXPORT sighandler_t OWN(signal)(int number, sighandler_t handler) {
    return set_handler(number, handler, SA_RESTART);
}
ALIAS(bsd_signal, signal);

// What `signal` means under -std=c99.
HLS_EXPORT sighandler_t OWN(__sysv_signal)(int number, sighandler_t handler) {
    return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}
ALIAS(sysv_signal, __sysv_signal);

// Programs name files and seed generators with it. A thread's ID is as unique, and in /proc too.
HLS_EXPORT pid_t OWN(getpid)(void) {
    return rank.is_forked ? getpid() : rank.id;
}

HLS_EXPORT pid_t OWN(getppid)(void) {
    return rank.is_forked && getppid() == rank.job ? rank.id : getppid();
}

// To the kernel, the ID of any rank means the whole job.
HLS_EXPORT int OWN(kill)(pid_t process, int number) {
    pid_t waiter = process == rank.id && number > 0 && number < NSIG ? waiters[number] : 0;
    if ((waiter && tgkill(rank.job, waiter, number) == 0) ||
        (process > 0 && tgkill(rank.job, process, number) == 0))
        return 0;
    return kill(process, number);
}

static void become_waiter(const sigset_t *signals) {
    for (int number = 1; number < NSIG; number++)
        if (sigismember(signals, number) == 1)
            waiters[number] = gettid();
}

HLS_EXPORT int OWN(sigwait)(const sigset_t *signals, int *number) {
    become_waiter(signals);
    return sigwait(signals, number);
}

HLS_EXPORT int OWN(sigtimedwait)(const sigset_t *signals, siginfo_t *details,
                                 const struct timespec *limit) {
    become_waiter(signals);
    return sigtimedwait(signals, details, limit);
}

HLS_EXPORT int OWN(sigwaitinfo)(const sigset_t *signals, siginfo_t *details) {
    return OWN(sigtimedwait)(signals, details, NULL);
}

// The kernel would give the signal to any thread of the job.
HLS_EXPORT int OWN(timer_create)(clockid_t clock, struct sigevent *given, timer_t *result) {
    struct sigevent event = given ? *given : (struct sigevent){.sigev_signo = SIGALRM};
    if (event.sigev_notify == SIGEV_SIGNAL && !rank.is_forked) {
        event.sigev_notify = SIGEV_THREAD_ID;
        event._sigev_un._tid = rank.id;
    }
    return timer_create(clock, &event, result);
}

static struct timespec to_timespec(struct timeval time) {
    return (struct timespec){time.tv_sec, time.tv_usec * 1000};
}

static struct timeval to_timeval(struct timespec time) {
    return (struct timeval){time.tv_sec, time.tv_nsec / 1000};
}

static bool is_own_timer(int which) {
    return which == ITIMER_REAL && !rank.is_forked;
}

HLS_EXPORT int OWN(getitimer)(int which, struct itimerval *value) {
    if (!is_own_timer(which))
        return getitimer(which, value);
    struct itimerspec left = {0};
    if (has_timer)
        timer_gettime(timer, &left);
    *value = (struct itimerval){to_timeval(left.it_interval), to_timeval(left.it_value)};
    return 0;
}

HLS_EXPORT int OWN(setitimer)(int which, const struct itimerval *value,
                              struct itimerval *previous) {
    if (!is_own_timer(which))
        return setitimer(which, value, previous);
    if (!has_timer && OWN(timer_create)(CLOCK_MONOTONIC, NULL, &timer) != 0)
        return -1;
    has_timer = true;
    struct itimerspec wanted = {to_timespec(value->it_interval), to_timespec(value->it_value)};
    if (previous)
        OWN(getitimer)(which, previous);
    return timer_settime(timer, 0, &wanted, NULL);
}

HLS_EXPORT unsigned OWN(alarm)(unsigned seconds) {
    struct itimerval previous = {0};
    OWN(setitimer)(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &previous);
    return previous.it_value.tv_sec + (previous.it_value.tv_usec > 0);
}

void stop_timer(void) {
    if (has_timer)
        timer_delete(timer);
}
