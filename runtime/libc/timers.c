// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's timers. The kernel would give their signals to any thread of the job, and glibc would
// run their callbacks with the descriptors of whichever rank had the first.
#include "runtime/libc/state.h"

#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

struct callback {
    void (*function)(union sigval);
    union sigval value;
};

// By ITIMER_REAL and its kin. No clock counts the processor time of a rank, only a thread's.
static struct interval_timer {
    clockid_t clock;
    int signal;
    bool exists;
    timer_t timer;
} interval_timers[] = {
    [ITIMER_REAL] = {.clock = CLOCK_MONOTONIC, .signal = SIGALRM},
    [ITIMER_VIRTUAL] = {.clock = CLOCK_THREAD_CPUTIME_ID, .signal = SIGVTALRM},
    [ITIMER_PROF] = {.clock = CLOCK_THREAD_CPUTIME_ID, .signal = SIGPROF},
};

static _Atomic pid_t caller_back;

static void *run_callback(void *argument) {
    const struct callback *callback = argument;
    pthread_detach(pthread_self());
    callback->function(callback->value);
    return NULL;
}

static _Noreturn void *call_back(void *unused) {
    (void)unused;
    sigset_t signals;
    sigfillset(&signals);
    OWN(pthread_sigmask)(SIG_SETMASK, &signals, NULL);
    caller_back = gettid();
    sigemptyset(&signals);
    sigaddset(&signals, SIGRTMAX);
    for (siginfo_t details;;)
        if (sigwaitinfo(&signals, &details) > 0 && details.si_code == SI_TIMER &&
            !hls_rank_has_ended(rank.index))
            OWN(pthread_create)(&(pthread_t){0}, NULL, run_callback, details.si_ptr);
}

static void start_calling_back(void) {
    if (OWN(pthread_create)(&(pthread_t){0}, NULL, call_back, NULL) != 0)
        hls_stop(EXIT_FAILURE, "rank %d cannot start a thread for its timers; raise 'ulimit -u'",
                 hls_rank_of(rank.index));
    while (!caller_back)
        sched_yield();
}

static struct sigevent to_thread(pid_t thread, int number, union sigval value) {
    struct sigevent event = {value, number, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = thread;
    return event;
}

static bool is_blocked(int number) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, number) == 1;
}

static struct sigevent for_this_rank(struct sigevent event) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (event.sigev_notify == SIGEV_THREAD) {
        pthread_once(&once, start_calling_back);
        struct callback *callback = hls_allocate(1, sizeof *callback);
        *callback = (struct callback){event.sigev_notify_function, event.sigev_value};
        return to_thread(caller_back, SIGRTMAX, (union sigval){.sival_ptr = callback});
    }
    if (event.sigev_notify != SIGEV_SIGNAL)
        return event;
    if (!is_blocked(event.sigev_signo))
        return to_thread(rank.id, event.sigev_signo, event.sigev_value);
    hls_route_timer(rank.index, &event);
    return event;
}

HLS_EXPORT int OWN(timer_create)(clockid_t clock, struct sigevent *given, timer_t *result) {
    if (rank.is_forked)
        return timer_create(clock, given, result);
    struct sigevent event =
        for_this_rank(given ? *given : (struct sigevent){.sigev_signo = SIGALRM});
    return timer_create(clock == CLOCK_PROCESS_CPUTIME_ID ? CLOCK_THREAD_CPUTIME_ID : clock, &event,
                        result);
}

static struct timespec to_timespec(struct timeval time) {
    return (struct timespec){time.tv_sec, time.tv_usec * 1000};
}

static struct timeval to_timeval(struct timespec time) {
    return (struct timeval){time.tv_sec, time.tv_nsec / 1000};
}

static struct interval_timer *own_timer(unsigned which) {
    return which <= ITIMER_PROF && !rank.is_forked ? &interval_timers[which] : NULL;
}

HLS_EXPORT int OWN(getitimer)(int which, struct itimerval *value) {
    const struct interval_timer *own = own_timer(which);
    if (!own)
        return getitimer(which, value);
    struct itimerspec left = {0};
    if (own->exists)
        timer_gettime(own->timer, &left);
    *value = (struct itimerval){to_timeval(left.it_interval), to_timeval(left.it_value)};
    return 0;
}

HLS_EXPORT int OWN(setitimer)(int which, const struct itimerval *value,
                              struct itimerval *previous) {
    struct interval_timer *own = own_timer(which);
    if (!own)
        return setitimer(which, value, previous);
    struct itimerspec wanted = {to_timespec(value->it_interval), to_timespec(value->it_value)};
    if (previous)
        OWN(getitimer)(which, previous);
    if (!own->exists && !timerisset(&value->it_value))
        return 0;
    struct sigevent event = {.sigev_signo = own->signal};
    if (!own->exists && OWN(timer_create)(own->clock, &event, &own->timer) != 0)
        return -1;
    own->exists = true;
    return timer_settime(own->timer, 0, &wanted, NULL);
}

HLS_EXPORT unsigned OWN(alarm)(unsigned seconds) {
    struct itimerval previous = {0};
    OWN(setitimer)(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &previous);
    return previous.it_value.tv_sec + (previous.it_value.tv_usec > 0);
}

HLS_EXPORT useconds_t OWN(ualarm)(useconds_t first, useconds_t interval) {
    struct itimerval previous;
    if (OWN(setitimer)(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, first}}, &previous) != 0)
        return -1;
    return previous.it_value.tv_sec * 1000000 + previous.it_value.tv_usec;
}

void stop_timers(void) {
    for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++)
        if (interval_timers[which].exists)
            timer_delete(interval_timers[which].timer);
}
