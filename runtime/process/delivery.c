// SPDX-License-Identifier: LGPL-3.0-or-later
// A signal for a process goes to one of its threads that does not block it, or else waits for the
// first that asks. The kernel can only be asked to signal a given thread, so here we choose one. If
// all of a rank's threads block the signal, each gets a *copy*, and only the first taken counts.
//
// A signal from outside goes to every rank, as under mpirun. The job's first thread hands it out.
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/process/members.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// The kernel lets a thread send another only the code SI_QUEUE, so the true one travels in the low
// byte of si_errno, with these.
enum {
    CODE = 0xff,
    IS_COPY = 1 << 8,
    IS_FOR_ALL = 1 << 9,
    LABEL = 0x484c << 16,
    LABEL_BITS = 0x7fff << 16,
};

// A timer whose signal goes to the job's first thread, to be handed to a rank.
static struct route {
    int index;
    union sigval value;
    struct route *next;
} * _Atomic routes;

static void send_to(pid_t thread, siginfo_t details, int flags) {
    details.si_errno = LABEL | flags | (details.si_code & CODE);
    details.si_code = SI_QUEUE;
    syscall(SYS_rt_tgsigqueueinfo, getpid(), thread, details.si_signo, &details);
}

// Returns the flags, or 0 for a signal that is as the kernel made it.
static int unwrap(siginfo_t *details) {
    int flags = details->si_errno;
    if (details->si_code != SI_QUEUE || (flags & LABEL_BITS) != LABEL)
        return 0;
    details->si_code = (flags & CODE) == SI_KERNEL ? SI_KERNEL : (int8_t)(flags & CODE);
    details->si_errno = 0;
    return flags;
}

// In sigwait a thread does not block what it waits for. One that cannot be asked counts as
// blocking.
static bool blocks(pid_t thread, int number) {
    char text[4096];
    snprintf(text, sizeof text, "/proc/self/task/%d/status", thread);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *field = strstr(text, "SigBlk:");
    return !field || strtoull(field + strlen("SigBlk:"), NULL, 16) & bit_of(number);
}

static pid_t find_taker(const struct rank *rank, int number, const sigset_t *own_mask) {
    for (struct thread *each = TAILQ_FIRST(&rank->threads); each; each = TAILQ_NEXT(each, link))
        if (each->id == gettid() ? !sigismember(own_mask, number) : !blocks(each->id, number))
            return each->id;
    return 0;
}

static void send_copies(struct rank *rank, const siginfo_t *details) {
    _Atomic uint16_t *unclaimed = &rank->unclaimed[details->si_signo];
    if (*unclaimed < (details->si_signo < SIGRTMIN ? 1 : UINT16_MAX))
        ++*unclaimed;
    rank->heeded |= bit_of(details->si_signo);
    for (struct thread *each = TAILQ_FIRST(&rank->threads); each; each = TAILQ_NEXT(each, link))
        send_to(each->id, *details, IS_COPY);
}

// Returns false, and sends nothing, if the rank would take the default action at once and
// `in_any_case` is not set.
static bool deliver(int index, const siginfo_t *details, bool in_any_case) {
    struct rank *rank = &hls_ranks[index];
    int number = details->si_signo;
    sighandler_t handler = hls_action_seen(index, number).sa_handler;
    bool is_awaited = rank->awaited & bit_of(number);
    if (rank->has_ended || (handler == SIG_IGN && !is_awaited))
        return true;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    sigset_t mask = hls_lock_quietly(&rank->lock);
    pid_t taker = find_taker(rank, number, &mask);
    bool is_sent =
        rank->thread_count > 0 && (!taker || handler != SIG_DFL || is_awaited || in_any_case);
    if (is_sent && taker)
        send_to(taker, *details, 0);
    else if (is_sent)
        send_copies(rank, details);
    hls_unlock_quietly(&rank->lock, &mask);
    pthread_setcancelstate(cancellation, NULL);
    return is_sent;
}

void hls_signal_rank(int index, const siginfo_t *details) {
    deliver(index, details, details->si_signo != SIGCHLD);
}

bool hls_is_from_outside(const siginfo_t *details) {
    int number = details->si_signo;
    if (details->si_code == SI_KERNEL)
        return number != SIGSEGV && number != SIGBUS && number != SIGTRAP && number != SIGFPE;
    return (details->si_code == SI_USER || details->si_code == SI_QUEUE) &&
           details->si_pid != getpid() && hls_index_with_id(details->si_pid) == HLS_NO_INDEX;
}

// Returns whether the job must take its own action too. Ctrl-C is always for the job.
static bool hand_out(const siginfo_t *details) {
    bool is_left = details->si_signo == SIGINT;
    for (int index = 0; details->si_signo != SIGINT && index < hls_job->node_size; index++)
        is_left |= !deliver(index, details, false);
    return is_left;
}

void hls_route_timer(int index, struct sigevent *event) {
    struct route *route = routes;
    while (route &&
           (route->index != index || route->value.sival_ptr != event->sigev_value.sival_ptr))
        route = route->next;
    if (!route) {
        route = hls_allocate(1, sizeof *route);
        *route = (struct route){index, event->sigev_value, NULL};
        while (!atomic_compare_exchange_weak(&routes, &route->next, route)) {
        }
    }
    event->sigev_value.sival_ptr = route;
    event->sigev_notify = SIGEV_THREAD_ID;
    event->_sigev_un._tid = getpid();
}

static bool follow_route(siginfo_t *details) {
    const struct route *route = routes;
    while (route && route != details->si_ptr)
        route = route->next;
    if (route) {
        details->si_value = route->value;
        hls_signal_rank(route->index, details);
    }
    return route;
}

static bool claim_copy(_Atomic uint16_t *unclaimed) {
    uint16_t count = *unclaimed;
    while (count > 0 && !atomic_compare_exchange_weak(unclaimed, &count, count - 1)) {
    }
    return count > 0;
}

bool hls_claim_signal(siginfo_t *details) {
    int index = hls_current_index();
    int flags = unwrap(details);
    if (flags & IS_FOR_ALL)
        return hand_out(details);
    if (flags)
        return !(flags & IS_COPY) || claim_copy(&hls_ranks[index].unclaimed[details->si_signo]);
    if (details->si_signo == SIGCHLD && details->si_code > 0)
        return hls_announce_children(details);
    if (details->si_code == SI_TIMER && index == HLS_NO_INDEX)
        return !follow_route(details);
    if (!hls_is_from_outside(details))
        return true;
    if (gettid() == getpid())
        return hand_out(details);
    send_to(getpid(), *details, IS_FOR_ALL);
    return false;
}

void hls_inherit_signals(const struct rank *rank) {
    for (int number = 1; number < NSIG; number++)
        for (int left = rank->unclaimed[number]; left > 0; left--)
            send_to(gettid(), (siginfo_t){.si_signo = number, .si_code = SI_USER}, IS_COPY);
}

void hls_await_signals(int index, const sigset_t *signals) {
    struct rank *rank = &hls_ranks[index];
    for (int number = 1; number < NSIG; number++) {
        if (sigismember(signals, number) != 1 || rank->awaited & bit_of(number))
            continue;
        rank->awaited |= bit_of(number);
        rank->heeded |= bit_of(number);
        hls_take_over_signal(number);
    }
}

// The caller's own rank comes last, since its handler may run at once and never return.
void hls_ask_ranks_to_end(void) {
    const siginfo_t request = {.si_signo = SIGTERM, .si_code = SI_USER};
    int own = hls_current_index();
    for (int index = 0; index < hls_job->node_size; index++)
        if (index != own)
            deliver(index, &request, false);
    if (own != HLS_NO_INDEX)
        deliver(own, &request, false);
}

bool hls_any_rank_heeds(int number) {
    for (const struct rank *rank = hls_ranks; rank < hls_ranks + hls_job->node_size; rank++)
        if (!rank->has_ended && rank->heeded & bit_of(number))
            return true;
    return false;
}
