// SPDX-License-Identifier: LGPL-3.0-or-later
// To the kernel all children are the job's. It gives SIGCHLD to any thread, and only once for
// children that end together.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/process/members.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

enum {
    ALL_EVENTS = WEXITED | WSTOPPED | WCONTINUED
};

struct child {
    pid_t id;      // 0 once it has been collected.
    int announced; // The si_code of its latest news.
    SLIST_ENTRY(child) link;
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `each`.
#define FOR_EACH_CHILD(each, rank) \
    for (struct child *each = SLIST_FIRST(&(rank)->children); each; each = SLIST_NEXT(each, link))
// NOLINTEND(bugprone-macro-parentheses)

static siginfo_t look_at(struct child *child, int events) {
    siginfo_t news = {0};
    if (child->id && waitid(P_PID, child->id, &news, events | WNOHANG | WNOWAIT) != 0)
        child->id = 0;
    return news;
}

// The child of the signal in hand may have been collected since.
static bool take_news(struct rank *rank, const siginfo_t *in_hand, siginfo_t *news) {
    bool found = false;
    sigset_t mask = hls_lock_quietly(&rank->lock);
    FOR_EACH_CHILD(child, rank) {
        siginfo_t latest = child->id == in_hand->si_pid ? *in_hand : look_at(child, ALL_EVENTS);
        if (latest.si_pid && latest.si_code != child->announced) {
            child->announced = latest.si_code;
            *news = latest;
            found = true;
        }
    }
    hls_unlock_quietly(&rank->lock, &mask);
    return found;
}

static bool is_wanted(int index, const siginfo_t *news) {
    bool is_end =
        news->si_code == CLD_EXITED || news->si_code == CLD_KILLED || news->si_code == CLD_DUMPED;
    return is_end || !(hls_action_seen(index, SIGCHLD).sa_flags & SA_NOCLDSTOP);
}

bool hls_announce_children(siginfo_t *details) {
    const siginfo_t in_hand = *details;
    bool has_own = false;
    for (int index = 0; index < hls_job->node_size; index++) {
        siginfo_t news;
        if (!take_news(&hls_ranks[index], &in_hand, &news) || !is_wanted(index, &news))
            continue;
        if (index == hls_current_index()) {
            *details = news;
            has_own = true;
        } else {
            hls_signal_rank(index, &news);
        }
    }
    return has_own;
}

void hls_add_child(int index, pid_t id) {
    struct rank *rank = &hls_ranks[index];
    struct child *spare = hls_allocate(1, sizeof *spare);
    sigset_t mask = hls_lock_quietly(&rank->lock);
    struct child *place = spare;
    FOR_EACH_CHILD(child, rank) {
        look_at(child, WEXITED);
        if (!child->id)
            place = child;
    }
    if (place == spare)
        SLIST_INSERT_HEAD(&rank->children, place, link);
    place->id = id;
    place->announced = 0;
    hls_unlock_quietly(&rank->lock, &mask);
    if (place != spare)
        free(spare);
    // Another thread would take it and do nothing, though the rank may ask for it later.
    if (sigismember(&mask, SIGCHLD))
        hls_take_over_signal(SIGCHLD);
    siginfo_t news;
    if (take_news(rank, &(siginfo_t){0}, &news) && is_wanted(index, &news))
        hls_signal_rank(index, &news); // It was too quick.
}

pid_t hls_child_with_news(int index, int events) {
    struct rank *rank = &hls_ranks[index];
    pid_t found = 0;
    bool has_any = false;
    sigset_t mask = hls_lock_quietly(&rank->lock);
    FOR_EACH_CHILD(child, rank) {
        found = found ?: look_at(child, events).si_pid;
        has_any |= child->id != 0;
    }
    hls_unlock_quietly(&rank->lock, &mask);
    if (!has_any)
        errno = ECHILD;
    return has_any ? found : -1;
}
