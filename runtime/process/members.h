// SPDX-License-Identifier: LGPL-3.0-or-later
// What the kernel would know of a rank if it were a process: its threads, children and signals.
#pragma once

#include "runtime/process/process.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/queue.h>

struct thread {
    pid_t id;
    clockid_t clock;
    TAILQ_ENTRY(thread) link;
};

// A struct sigaction without the 120 bytes of mask that Linux does not use.
struct action {
    sighandler_t handler;
    uint64_t mask;
    int flags;
    bool is_set;
};

struct rank {
    pthread_mutex_t lock; // For the lists.
    TAILQ_HEAD(, thread) threads;
    SLIST_HEAD(, child) children;
    _Atomic pid_t id; // Of its first thread.
    _Atomic bool has_ended;
    _Atomic int thread_count;
    _Atomic int64_t nanoseconds_of_ended;

    _Atomic(struct action *) actions;
    // Sets of signals.
    _Atomic uint64_t awaited; // With sigwait or signalfd.
    _Atomic uint64_t heeded;  // Those, those with a handler, and those that it was found to block.
    // How many of each signal came while all its threads blocked it, and are yet to be taken.
    _Atomic uint16_t unclaimed[NSIG];
};

extern struct rank *hls_ranks; // By index.

static inline uint64_t bit_of(int number) {
    return UINT64_C(1) << (number - 1);
}

// Handlers take these locks, so the holder blocks all signals, and must not allocate.
sigset_t hls_lock_quietly(pthread_mutex_t *lock);
void hls_unlock_quietly(pthread_mutex_t *lock, const sigset_t *mask);

// What a program that the preload had executed would find as its action.
struct sigaction hls_action_seen(int index, int number);

// Gives a new thread copies of the signals that wait for its rank.
void hls_inherit_signals(const struct rank *rank);

// Tells the ranks of their children's news, after the SIGCHLD in `details`. The calling rank's news
// replaces that instead, and the result is whether it has any.
bool hls_announce_children(siginfo_t *details);
