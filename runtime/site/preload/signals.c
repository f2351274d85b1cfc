// SPDX-License-Identifier: LGPL-3.0-or-later
// The checks need SIGSEGV and SIGTRAP, which the program and its MPI want too. So their actions are
// kept here, and get the signals that the checks pass on. And no thread can block SIGSEGV, since
// the kernel would kill it at its next write to HLS data.
#include "runtime/check/check.h"
#include "runtime/check/pointers.h"
#include "runtime/job/job.h"
#include "runtime/site/preload/next.h"
#include "runtime/site/site.h"

#include <signal.h>
#include <ucontext.h>

// The C library's own, by the name that nobody replaces.
int __sigaction(int number, const struct sigaction *action, struct sigaction *previous);

static bool has_faults;
static struct sigaction fault_action, trap_action;

// The checks allocate in their handler of SIGSEGV, where that is safe.
HLS_EXPORT const char *__tsan_default_options(void) {
    return "report_signal_unsafe=0";
}

static struct sigaction *kept_action(int number) {
    return number == SIGSEGV ? &fault_action : number == SIGTRAP ? &trap_action : NULL;
}

static void pass_on(int number, siginfo_t *details, void *context) {
    hls_site_follow_if_stopped();
    if (hls_site_takes_part(number, details, context))
        return;
    hls_stop_if_trapped(number, details, context);
    hls_site_stop_if_others_stream(number, details, context);
    struct sigaction action = *kept_action(number);
    if (action.sa_handler == SIG_IGN && details->si_code <= 0)
        return;
    if (hls_last_words && number == SIGSEGV)
        hls_last_words();
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(number);
        return;
    }
    if (action.sa_flags & SA_RESETHAND)
        kept_action(number)->sa_handler = SIG_DFL;
    sigorset(&action.sa_mask, &action.sa_mask, &((ucontext_t *)context)->uc_sigmask);
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&action.sa_mask, number);
    NEXT(pthread_sigmask)(SIG_SETMASK, &action.sa_mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, details, context);
    else
        action.sa_handler(number);
}

void take_faults(void (*install)(void)) {
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &fault_action);
    sigaction(SIGTRAP, &action, &trap_action);
    install();
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
    has_faults = true;
}

HLS_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    struct sigaction *kept = has_faults ? kept_action(number) : NULL;
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    if (!kept) {
        if (has_faults)
            sigdelset(&wanted.sa_mask, SIGSEGV);
        return NEXT(sigaction)(number, action ? &wanted : NULL, previous);
    }
    if (previous)
        *previous = *kept;
    if (action)
        *kept = wanted;
    return 0;
}

static sighandler_t keep_handler(int number, sighandler_t handler, int flags) {
    struct sigaction previous;
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, &previous);
    return previous.sa_handler;
}

HLS_EXPORT sighandler_t signal(int number, sighandler_t handler) {
    return has_faults && kept_action(number) ? keep_handler(number, handler, 0)
                                             : NEXT(signal)(number, handler);
}

// What strict C calls instead.
HLS_EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return has_faults && kept_action(number)
               ? keep_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER))
               : NEXT(__sysv_signal)(number, handler);
}

static const sigset_t *spare_faults(int how, const sigset_t *mask, sigset_t *copy) {
    return has_faults ? hls_spare_faults(how, mask, copy) : mask;
}

HLS_EXPORT int pthread_sigmask(int how, const sigset_t *mask, sigset_t *previous) {
    return NEXT(pthread_sigmask)(how, spare_faults(how, mask, &(sigset_t){0}), previous);
}

HLS_EXPORT int sigprocmask(int how, const sigset_t *mask, sigset_t *previous) {
    return NEXT(sigprocmask)(how, spare_faults(how, mask, &(sigset_t){0}), previous);
}
