// SPDX-License-Identifier: LGPL-3.0-or-later
// To the kernel all children are the job's. A rank that waits for any child gets one of its own.
#include "runtime/libc/state.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

enum {
    POLL_NANOSECONDS = 1000000
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t *children;
static int child_count;

// Returns one that has news, else 0, or -1 if there are none. It drops those that were collected.
static pid_t look_at_children(int events) {
    pid_t found = 0;
    pthread_mutex_lock(&lock);
    for (int i = child_count - 1; i >= 0 && !found; i--) {
        siginfo_t news = {0};
        if (waitid(P_PID, children[i], &news, events | WNOHANG | WNOWAIT) != 0)
            children[i] = children[--child_count];
        found = news.si_pid;
    }
    pthread_mutex_unlock(&lock);
    return found ?: child_count > 0 ? 0 : fail_with(ECHILD);
}

// A handler of SIGCHLD may wait, so it must not run while the list is locked.
static sigset_t block_signals(void) {
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    return mask;
}

void add_child(pid_t child) {
    if (child < 0 || rank.is_forked)
        return;
    sigset_t mask = block_signals();
    look_at_children(WEXITED);
    pthread_mutex_lock(&lock);
    children = hls_resize(children, child_count + 1, sizeof *children);
    children[child_count++] = child;
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static pid_t choose_child(int options) {
    for (;; nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL)) {
        sigset_t mask = block_signals();
        pid_t child = look_at_children(options & (WEXITED | WSTOPPED | WCONTINUED));
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
        if (child || options & WNOHANG)
            return child;
    }
}

HLS_EXPORT pid_t OWN(wait4)(pid_t child, int *status, int options, struct rusage *usage) {
    if ((child == -1 || child == 0) && !rank.is_forked &&
        (child = choose_child(options | WEXITED)) <= 0)
        return child;
    return wait4(child, status, options, usage);
}

HLS_EXPORT pid_t OWN(wait3)(int *status, int options, struct rusage *usage) {
    return OWN(wait4)(-1, status, options, usage);
}

HLS_EXPORT pid_t OWN(waitpid)(pid_t child, int *status, int options) {
    return OWN(wait4)(child, status, options, NULL);
}

HLS_EXPORT pid_t OWN(wait)(int *status) {
    return OWN(wait4)(-1, status, 0, NULL);
}

HLS_EXPORT int OWN(waitid)(idtype_t kind, id_t id, siginfo_t *news, int options) {
    if (kind != P_ALL || rank.is_forked)
        return waitid(kind, id, news, options);
    pid_t child = choose_child(options);
    if (child == 0 && news)
        news->si_pid = 0;
    return child > 0 ? waitid(P_PID, child, news, options) : child;
}
