// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's signal actions, its process ID and its alarm clock.
#include "runtime/libc/state.h"

#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static timer_t timer;
static bool has_timer;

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

// To the kernel, the ID of any rank means the whole job.
HLS_EXPORT int OWN(kill)(pid_t process, int number) {
    return process > 0 && tgkill(getpid(), process, number) == 0 ? 0 : kill(process, number);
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
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    event._sigev_un._tid = rank.id;
    if (!has_timer && timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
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
