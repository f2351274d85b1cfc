// SPDX-License-Identifier: LGPL-3.0-or-later
// The kernel keeps one action per signal for the whole process. When a rank first sets one, a
// dispatcher takes the signal over and looks up the action of the rank whose thread received it.
// A rank that has set none gets the job's action: whatever the preload had installed or inherited.
//
// Faults, raise and the ranks' timers arrive at the right thread by themselves. A signal from
// outside arrives at any thread, and is passed on to every rank, as mpirun does.
#include "runtime/process/process.h"

#include "runtime/check/check.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

// A struct sigaction without the 120 bytes of mask that Linux does not use.
struct action {
    sighandler_t handler;
    unsigned long mask;
    int flags;
    bool is_set;
};

static struct rank {
    _Atomic pid_t thread;
    _Atomic bool has_ended;
    _Atomic(struct action *) actions;
} * ranks;

static struct action job_actions[NSIG];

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
        index == HLS_NO_INDEX || ranks[index].has_ended ? NULL : ranks[index].actions;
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
    if (!(full.sa_flags & SA_NODEFER))
        sigaddset(&full.sa_mask, number);
    pthread_sigmask(SIG_SETMASK, &full.sa_mask, NULL);
    if (full.sa_flags & SA_SIGINFO)
        full.sa_sigaction(number, details, context);
    else
        full.sa_handler(number);
}

static bool is_from_outside(int number, const siginfo_t *details) {
    if (details->si_code == SI_KERNEL)
        return number != SIGSEGV && number != SIGBUS && number != SIGTRAP && number != SIGFPE;
    return (details->si_code == SI_USER || details->si_code == SI_QUEUE) &&
           details->si_pid != getpid();
}

// Returns whether every rank has an action of its own.
static bool pass_on(int number) {
    bool all_handle_it = true;
    int saved_errno = errno;
    for (int index = 0; index < hls_job->node_size; index++) {
        const struct action *action = own_action(index, number);
        pid_t thread = ranks[index].thread;
        if (thread && action && action->handler != SIG_DFL)
            tgkill(getpid(), thread, number);
        else if (thread)
            all_handle_it = false;
    }
    errno = saved_errno;
    return all_handle_it;
}

// The kernel gives SIGCHLD to any thread, and only once for children that end together. So the
// other ranks that handle it are asked to look for news of their own children.
static void ask_about_children(void) {
    siginfo_t question = {.si_signo = SIGCHLD, .si_code = SI_QUEUE};
    question.si_pid = getpid();
    question.si_ptr = ranks;
    for (int index = 0; index < hls_job->node_size; index++) {
        const struct action *action = own_action(index, SIGCHLD);
        if (action && catches(action->handler) && index != hls_current_index())
            syscall(SYS_rt_tgsigqueueinfo, getpid(), ranks[index].thread, SIGCHLD, &question);
    }
}

// Returns false for such a question if there is no news, which otherwise replaces `details`.
static bool has_news_of_child(siginfo_t *details) {
    int saved_errno = errno;
    bool has_news = true;
    if (details->si_code > 0) {
        ask_about_children();
    } else if (details->si_code == SI_QUEUE && details->si_ptr == ranks) {
        details->si_pid = 0;
        waitid(P_ALL, 0, details, WEXITED | WNOHANG | WNOWAIT | __WNOTHREAD);
        has_news = details->si_pid != 0;
    }
    errno = saved_errno;
    return has_news;
}

static void dispatch(int number, siginfo_t *details, void *context) {
    if (hls_checking && hls_check_signal(number, details, context))
        return;
    if (number == SIGCHLD && !has_news_of_child(details))
        return;
    struct action *action = NULL;
    if (!is_from_outside(number, details))
        action = own_action(hls_current_index(), number);
    else if (number != SIGINT && pass_on(number)) // Ctrl-C always ends the job.
        return;
    if (!action || action->handler == SIG_DFL)
        action = &job_actions[number];
    take_action(action, number, details, context);
}

void hls_signals_start(int index) {
    hls_lock_glibc();
    if (!ranks)
        ranks = hls_allocate(hls_job->node_size, sizeof *ranks);
    hls_unlock_glibc();
    ranks[index].thread = gettid();
}

void hls_signals_end(int index) {
    ranks[index].thread = 0;
    ranks[index].has_ended = true;
}

bool hls_signals_have_ended(int index) {
    return ranks && ranks[index].has_ended;
}

// What a program that the preload had executed would start with.
static struct sigaction action_seen(int index, int number) {
    const struct action *action = own_action(index, number);
    if (action)
        return expand(action);
    struct sigaction job = expand(&job_actions[number]);
    if (!job_actions[number].is_set)
        sigaction(number, NULL, &job);
    return (struct sigaction){.sa_handler = job.sa_handler == SIG_IGN ? SIG_IGN : SIG_DFL};
}

static int set_action(int index, int number, const struct sigaction *action) {
    struct sigaction installed;
    if (sigaction(number, NULL, &installed) != 0)
        return -1;
    if (installed.sa_sigaction != dispatch)
        job_actions[number] = compact(&installed);
    if (catches(action->sa_handler) || installed.sa_sigaction != dispatch) {
        int flags = catches(action->sa_handler) ? action->sa_flags & (SA_RESTART | SA_NOCLDSTOP)
                                                : SA_RESTART;
        installed = (struct sigaction){.sa_sigaction = dispatch,
                                       .sa_flags = SA_SIGINFO | SA_ONSTACK | flags};
        if (sigaction(number, &installed, NULL) != 0)
            return -1;
    }
    if (!ranks[index].actions)
        ranks[index].actions = hls_allocate(NSIG, sizeof(struct action));
    ranks[index].actions[number] = compact(action);
    return 0;
}

int hls_signal_action(int index, int number, const struct sigaction *action,
                      struct sigaction *previous) {
    if (number < 1 || number >= NSIG) {
        errno = EINVAL;
        return -1;
    }
    // Handlers may call this, so none may run while the lock is held.
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
    struct sigaction seen = action_seen(index, number);
    int result = action ? set_action(index, number, action) : 0;
    atomic_flag_clear(&busy);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (previous && result == 0)
        *previous = seen;
    return result;
}

void hls_signals_adopt(int index) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = action_seen(index, number);
        sigaction(number, &action, NULL);
    }
}
