// SPDX-License-Identifier: LGPL-3.0-or-later
// The kernel keeps one action per signal for the whole process. A dispatcher takes the signal over,
// and looks up the action of the rank whose thread received it. A rank that has set none gets the
// job's action: whatever the preload had installed or inherited.
#include "arch-context.h"
#include "runtime/check/check.h"
#include "runtime/check/pointers.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/process/members.h"
#include "runtime/record/record.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct action job_actions[NSIG];
static __thread _Atomic unsigned interruptions __attribute__((tls_model("initial-exec")));

static struct action compact(const struct sigaction *full) {
    struct action action = {.handler = full->sa_handler, .flags = full->sa_flags, .is_set = true};
    memcpy(&action.mask, &full->sa_mask, sizeof action.mask);
    return action;
}

static struct sigaction expand(const struct action *action) {
    struct sigaction full = {.sa_handler = action->handler, .sa_flags = action->flags};
    memcpy(&full.sa_mask, &action->mask, sizeof action->mask);
    return full;
}

static struct action *own_action(int index, int number) {
    struct action *actions =
        index == HLS_NO_INDEX || hls_ranks[index].has_ended ? NULL : hls_ranks[index].actions;
    return actions && actions[number].is_set ? &actions[number] : NULL;
}

static bool catches(sighandler_t handler) {
    return handler != SIG_DFL && handler != SIG_IGN;
}

// The dispatcher stays where the default is to do nothing, since other ranks still need it.
static void take_default_action(int number) {
    if (number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH)
        return;
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) {
        raise(SIGSTOP);
        return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void take_action(struct action *action, int number, siginfo_t *details, void *context) {
    struct sigaction full = expand(action);
    if (full.sa_handler == SIG_IGN)
        return;
    if (full.sa_handler == SIG_DFL) {
        take_default_action(number);
        return;
    }
    if (full.sa_flags & SA_RESETHAND)
        action->handler = SIG_DFL;
    sigorset(&full.sa_mask, &full.sa_mask, &((ucontext_t *)context)->uc_sigmask);
    sigdelset(&full.sa_mask, SIGSEGV); // The handler may write guarded data.
    if (!(full.sa_flags & SA_NODEFER))
        sigaddset(&full.sa_mask, number);
    pthread_sigmask(SIG_SETMASK, &full.sa_mask, NULL);
    if (full.sa_flags & SA_SIGINFO)
        full.sa_sigaction(number, details, context);
    else
        full.sa_handler(number);
}

static void run_handler(int index, struct action *action, siginfo_t *details, void *context) {
    if (!(action->flags & SA_RESTART))
        interruptions++;
    bool was_writing = hls_output_step_aside(index);
    take_action(action, details->si_signo, details, context);
    if (was_writing)
        hls_output_resume(index);
}

// Code is taken away from a rank that ends with other threads, but shared data may point to it.
static bool handle_missing_code(const siginfo_t *details, ucontext_t *context) {
    while (hls_rank_has_ended(hls_current_index()))
        pause();
    return details->si_code == SEGV_ACCERR && !fault_is_write(context) &&
           hls_image_enable(details->si_addr);
}

static void dispatch(int number, siginfo_t *details, void *context) {
    if (hls_checking && hls_check_signal(number, details, context))
        return;
    if (hls_collector && hls_collector->signal(number, details, context))
        return;
    hls_stop_if_trapped(number, details, context);
    int saved_errno = errno;
    bool is_due =
        !(number == SIGSEGV && details->si_code > 0 && handle_missing_code(details, context)) &&
        hls_claim_signal(details);
    errno = saved_errno;
    if (!is_due)
        return;
    int index = hls_current_index();
    struct action *action = own_action(index, number);
    if (!action || action->handler == SIG_DFL || hls_is_loss_of_output(number))
        take_action(&job_actions[number], number, details, context);
    else if (action->handler != SIG_IGN)
        run_handler(index, action, details, context);
}

unsigned hls_interruptions(void) {
    return interruptions;
}

struct sigaction hls_action_seen(int index, int number) {
    const struct action *action = own_action(index, number);
    if (action)
        return expand(action);
    struct sigaction job = expand(&job_actions[number]);
    if (!job_actions[number].is_set)
        sigaction(number, NULL, &job);
    return (struct sigaction){.sa_handler = job.sa_handler == SIG_IGN ? SIG_IGN : SIG_DFL};
}

// A rank's handler decides whether calls are restarted, for all ranks.
static int install_dispatcher(int number, const struct sigaction *handler) {
    struct sigaction installed;
    if (sigaction(number, NULL, &installed) != 0)
        return -1;
    if (installed.sa_sigaction != dispatch)
        job_actions[number] = compact(&installed);
    else if (!handler)
        return 0;
    int restart = handler ? handler->sa_flags & SA_RESTART : SA_RESTART;
    installed =
        (struct sigaction){.sa_sigaction = dispatch, .sa_flags = SA_SIGINFO | SA_ONSTACK | restart};
    sigfillset(&installed.sa_mask);
    return sigaction(number, &installed, NULL);
}

void hls_take_over_signal(int number) {
    int saved_errno = errno;
    sigset_t mask = hls_lock_quietly(&lock);
    install_dispatcher(number, NULL);
    hls_unlock_quietly(&lock, &mask);
    errno = saved_errno;
}

static struct action *actions_of(struct rank *rank) {
    if (rank->actions)
        return rank->actions;
    struct action *actions = hls_allocate(NSIG, sizeof *actions);
    if (!atomic_compare_exchange_strong(&rank->actions, &(struct action *){NULL}, actions))
        free(actions);
    return rank->actions;
}

int hls_signal_action(int index, int number, const struct sigaction *action,
                      struct sigaction *previous) {
    if (number < 1 || number >= NSIG) {
        errno = EINVAL;
        return -1;
    }
    struct action *actions = action ? actions_of(&hls_ranks[index]) : NULL;
    const struct sigaction *handler = action && catches(action->sa_handler) ? action : NULL;
    sigset_t mask = hls_lock_quietly(&lock);
    struct sigaction seen = hls_action_seen(index, number);
    int result = action ? install_dispatcher(number, handler) : 0;
    if (action && result == 0)
        actions[number] = compact(action);
    hls_unlock_quietly(&lock, &mask);
    if (handler)
        hls_ranks[index].heeded |= bit_of(number);
    if (previous && result == 0)
        *previous = seen;
    return result;
}

void hls_signals_adopt(int index) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = hls_action_seen(index, number);
        sigaction(number, &action, NULL);
    }
}
