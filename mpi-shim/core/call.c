// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/core/call.h"

#include "runtime/job/job.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct self self;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pthread_t owner; // Relaxed: a thread only asks whether it is itself.
static unsigned depth;

static char cause[256];
static bool cause_is_fresh;

static void acquire(unsigned new_depth) {
    pthread_mutex_lock(&lock);
    atomic_store_explicit(&owner, pthread_self(), memory_order_relaxed);
    depth = new_depth;
}

static void release(void) {
    atomic_store_explicit(&owner, 0, memory_order_relaxed);
    pthread_mutex_unlock(&lock);
}

void lock_rank(void) {
    if (pthread_equal(atomic_load_explicit(&owner, memory_order_relaxed), pthread_self()))
        depth++;
    else
        acquire(1);
}

void unlock_rank(void) {
    if (--depth == 0)
        release();
}

void lock_or_refuse(const char *function) {
    if (self.mode == CALLS_REFUSED) {
        int index = hls_current_index();
        bool late = hls_phase_of(index) == HLS_PHASE_AFTER_MPI;
        hls_stop(EXIT_FAILURE, "rank %d called %s %s", hls_rank_of(index), function,
                 late ? "after MPI_Finalize" : "before MPI_Init");
    }
    lock_rank();
}

struct call_suspension suspend_call(void) {
    if (self.mode != CALLS_LOCKED)
        return (struct call_suspension){0};
    struct call_suspension suspension = {self.call, depth};
    self.call = NULL;
    release();
    return suspension;
}

void resume_call(struct call_suspension suspension) {
    if (suspension.depth == 0)
        return;
    acquire(suspension.depth);
    self.call = suspension.call;
}

void note_cause(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cause_is_fresh = true;
}

const char *take_cause(void) {
    const char *text = cause_is_fresh ? cause : "";
    cause_is_fresh = false;
    return text;
}
