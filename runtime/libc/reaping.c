// SPDX-License-Identifier: LGPL-3.0-or-later
// To the kernel all children are the job's. A rank that waits for any child gets one of its own.
#include "runtime/libc/state.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

enum {
    POLL_NANOSECONDS = 1000000
};

void add_child(pid_t child) {
    if (child > 0 && !rank.is_forked)
        hls_add_child(rank.index, child);
}

static pid_t choose_child(int options) {
    unsigned interruptions = hls_interruptions();
    for (;; nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL)) {
        // Asked first, so that a child's own SIGCHLD does not hide it.
        bool is_interrupted = hls_interruptions() != interruptions;
        pid_t child = hls_child_with_news(rank.index, options & (WEXITED | WSTOPPED | WCONTINUED));
        if (child || options & WNOHANG)
            return child;
        if (is_interrupted)
            return fail_with(EINTR);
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
