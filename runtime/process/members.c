// SPDX-License-Identifier: LGPL-3.0-or-later
// The threads of each rank, from its start to its end.
#include "runtime/process/members.h"

#include "runtime/clock.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/signals.h"

struct rank *hls_ranks;

static __thread struct thread this_thread __attribute__((tls_model("initial-exec")));

sigset_t hls_lock_quietly(pthread_mutex_t *lock) {
    sigset_t mask = hls_block_signals();
    pthread_mutex_lock(lock);
    return mask;
}

void hls_unlock_quietly(pthread_mutex_t *lock, const sigset_t *mask) {
    pthread_mutex_unlock(lock);
    hls_restore_signals(mask);
}

void hls_members_start(void) {
    hls_ranks = hls_allocate(hls_job->node_size, sizeof *hls_ranks);
    for (struct rank *rank = hls_ranks; rank < hls_ranks + hls_job->node_size; rank++) {
        pthread_mutex_init(&rank->lock, NULL);
        TAILQ_INIT(&rank->threads);
    }
}

void hls_thread_joins(int index) {
    struct rank *rank = &hls_ranks[index];
    this_thread.id = gettid();
    pthread_getcpuclockid(pthread_self(), &this_thread.clock);
    sigset_t mask = hls_lock_quietly(&rank->lock);
    rank->id = rank->id ?: this_thread.id;
    rank->thread_count++;
    TAILQ_INSERT_TAIL(&rank->threads, &this_thread, link);
    hls_inherit_signals(rank);
    hls_unlock_quietly(&rank->lock, &mask);
}

void hls_thread_leaves(int index) {
    struct rank *rank = &hls_ranks[index];
    sigset_t mask = hls_lock_quietly(&rank->lock);
    rank->nanoseconds_of_ended += hls_nanoseconds(this_thread.clock);
    rank->thread_count--;
    TAILQ_REMOVE(&rank->threads, &this_thread, link);
    this_thread.id = 0;
    hls_unlock_quietly(&rank->lock, &mask);
}

int64_t hls_cpu_nanoseconds(int index) {
    struct rank *rank = &hls_ranks[index];
    if (rank->thread_count == 1 && this_thread.id)
        return rank->nanoseconds_of_ended + hls_nanoseconds(this_thread.clock);
    sigset_t mask = hls_lock_quietly(&rank->lock);
    int64_t sum = rank->nanoseconds_of_ended;
    for (struct thread *each = TAILQ_FIRST(&rank->threads); each; each = TAILQ_NEXT(each, link))
        sum += hls_nanoseconds(each->clock);
    hls_unlock_quietly(&rank->lock, &mask);
    return sum;
}

int hls_index_with_id(pid_t id) {
    for (int index = 0; id > 0 && index < hls_job->node_size; index++)
        if (hls_ranks[index].id == id)
            return index;
    return HLS_NO_INDEX;
}

// A thread that was stopped just anywhere might hold a lock of the C library, which all ranks need.
// So the rank's code is taken away, and each thread stops at the fault when it next runs there.
void hls_end_rank(int index, bool has_other_threads) {
    hls_ranks[index].has_ended = true;
    if (!has_other_threads)
        return;
    hls_take_over_signal(SIGSEGV);
    hls_image_disable();
}

bool hls_rank_has_ended(int index) {
    return index != HLS_NO_INDEX && hls_ranks[index].has_ended;
}
