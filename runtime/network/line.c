// SPDX-License-Identifier: LGPL-3.0-or-later
// Nothing on another node can ring a bell, so the carrier has to be polled. Waiting ranks do that
// themselves, which is fastest. Once one of them sleeps, the *watcher* takes over on the core that
// it has left. Otherwise the watcher looks now and then, so that data moves while ranks compute.
#include "runtime/network/line.h"

#include "runtime/descriptors/descriptors.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/network/network.h"
#include "runtime/signals.h"

#include <dirent.h>
#include <dlfcn.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    EAGER_POLLS = 100,
    // A nap is then about a tenth of the time since the last news.
    SHORTEST_NAP_NANOSECONDS = 10000,
    NAP_GROWTH = 10,
    LONGEST_NAP_NANOSECONDS = 1000000,
    // While no rank sleeps, each waking takes a core from one, and those that wait poll anyway.
    NAP_AMONG_BUSY_RANKS = 4000000,
    LONGEST_NAP_WITH_FREIGHT = 50000, // A large message brings no news until its end.
};

const struct hls_carrier *hls_carrier;
_Atomic int hls_freight_count;

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
// These are only hints, and the watcher never naps for long.
static _Atomic int queued; // For the lock. Pollers make way for them.
static _Atomic int sleepers;
static _Atomic bool is_dozing;
static _Atomic bool a_rank_has_polled;

static _Atomic bool is_closing;
static pthread_t watcher;
static long *threads;
static int thread_count;

static void *do_nothing(void *unused) {
    return unused;
}

static pthread_t start_thread(void *(*routine)(void *)) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, routine, NULL);
    if (error)
        hls_stop(EXIT_FAILURE, "cannot start the network's thread: %s", strerror(error));
    return thread;
}

void hls_line_open(int *node, int *node_count) {
    static const struct hls_carrier_client client = {
        hls_frame_arrived,   hls_frame_finished,  pthread_key_create, pthread_key_delete,
        pthread_getspecific, pthread_setspecific, hls_make_common,    hls_close_common,
    };
    sigset_t mask = hls_block_signals();
    // Our C library takes no locks until it has started a thread itself, but those of Open MPI
    // reach it through the dynamic linker.
    pthread_join(start_thread(do_nothing), NULL);
    // The namespace's C library keeps the environment that it is loaded with.
    char **program_environment = environ;
    environ = hls_carrier_environment(&client, hls_watch_unmapping());
    // With a plain path, an older glibc would not tell the auditor who asks.
    void *library =
        dlmopen(LM_ID_NEWLM, "$ORIGIN/hls/" HLS_CARRIER_LIBRARY, RTLD_NOW | HLS_NEW_NAMESPACE_MODE);
    environ = program_environment;
    if (!library)
        hls_stop(EXIT_FAILURE, "a job on several nodes needs Open MPI: %s", dlerror());
    hls_carrier = dlsym(library, "hls_carrier");
    hls_carrier->start(node, node_count);
    hls_tell_of_unmapping(hls_carrier);
    hls_restore_signals(&mask);
}

void hls_line_lock(void) {
    if (pthread_mutex_trylock(&lock) == 0)
        return;
    queued++;
    pthread_mutex_lock(&lock);
    queued--;
}

void hls_line_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static bool poll_if_free(void) {
    if (queued > 0 || pthread_mutex_trylock(&lock) != 0)
        return false;
    bool has_news = hls_carrier->poll();
    pthread_mutex_unlock(&lock);
    return has_news;
}

bool hls_network_poll(void) {
    if (!atomic_load_explicit(&a_rank_has_polled, memory_order_relaxed))
        a_rank_has_polled = true;
    return poll_if_free();
}

bool hls_network_has_freight(void) {
    return hls_freight_count > 0;
}

void hls_network_count_sleeper(int change) {
    if (!hls_carrier)
        return;
    sleepers += change;
    if (change > 0 && is_dozing && atomic_exchange(&is_dozing, false))
        syscall(SYS_futex, &sleepers, FUTEX_WAKE_PRIVATE, 1);
}

// Returns whether a rank that went to sleep has cut it short.
static bool doze(long nanoseconds) {
    is_dozing = true;
    syscall(SYS_futex, &sleepers, FUTEX_WAIT_PRIVATE, sleepers,
            &(struct timespec){.tv_nsec = nanoseconds});
    return !atomic_exchange(&is_dozing, false);
}

static long next_nap(long nap) {
    return sleepers > 0            ? nap
           : hls_freight_count > 0 ? LONGEST_NAP_NANOSECONDS
                                   : NAP_AMONG_BUSY_RANKS;
}

// Returns when there is news, or a rank has polled or gone to sleep.
static void await_news(void) {
    long nap = SHORTEST_NAP_NANOSECONDS;
    for (int idle_polls = 0; !is_closing;) {
        if (sleepers == 0 && atomic_exchange(&a_rank_has_polled, false)) {
            doze(NAP_AMONG_BUSY_RANKS);
            return;
        }
        if (poll_if_free())
            return;
        if (sleepers > 0 && idle_polls < EAGER_POLLS) {
            idle_polls++;
            sched_yield();
            continue;
        }
        if (doze(next_nap(nap)))
            return;
        nap = MIN(nap + nap / NAP_GROWTH,
                  hls_freight_count > 0 ? LONGEST_NAP_WITH_FREIGHT : LONGEST_NAP_NANOSECONDS);
    }
}

static void *watch(void *unused) {
    pthread_setname_np(pthread_self(), "network");
    while (!is_closing)
        await_news();
    return unused;
}

// No rank has started yet, so all threads are the network's, or the one that supervises.
static void list_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    for (struct dirent *entry; (entry = readdir(tasks));) {
        threads = hls_resize(threads, thread_count + 1, sizeof *threads);
        threads[thread_count++] = strtol(entry->d_name, NULL, 10);
    }
    closedir(tasks);
}

bool hls_is_network_thread(long thread) {
    for (int i = 0; i < thread_count; i++)
        if (threads[i] == thread)
            return true;
    return false;
}

void hls_network_start(void) {
    sigset_t mask = hls_block_signals();
    watcher = start_thread(watch);
    hls_restore_signals(&mask);
    list_threads();
}

void hls_line_stop_watching(void) {
    is_closing = true;
    pthread_join(watcher, NULL);
}
