// SPDX-License-Identifier: LGPL-3.0-or-later
// Runs each rank on a thread, and judges their exits as mpirun would.
#include "runtime/clock.h"
#include "runtime/descriptors/descriptors.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/network/nodes.h"
#include "runtime/preload/preload.h"
#include "runtime/process/process.h"
#include "runtime/sync/stall.h"
#include "runtime/sync/sync.h"
#include "runtime/topology/topology.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    NO_RANK = -1,
    STACK_GUARD = 1 << 20,
    STACK_GROWTH = 1 << 30,
    SIGNAL_STACK = 64 << 10,
    // How long the others may go on after a rank has failed. Often all fail, and one says why.
    GRACE_MILLISECONDS = 500,
    POLL_MILLISECONDS = 1000,
    TICK_MILLISECONDS = 100,
};

static const struct plan *plan;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news;
static int exited_count;
static int first_failed = NO_RANK;
static int failed_status;
static int first_without_mpi = NO_RANK;

static _Noreturn void rank_exited(int status) {
    int index = hls_current_index();
    if (hls_job->size > 1)
        hls_close_descriptors(0, INT_MAX);
    else
        hls_output_restore_errors();
    enum hls_phase phase = hls_phase_of(index);
    status &= 0xff;
    bool failed = status != 0 || phase == HLS_PHASE_IN_MPI;
    // Ranks that wait for a failed one are about to be stopped with the better reason.
    if (!failed || phase == HLS_PHASE_AFTER_MPI)
        hls_rank_exited(index);
    hls_excuse_rank(index);
    pthread_mutex_lock(&lock);
    if (failed && first_failed == NO_RANK) {
        first_failed = index;
        failed_status = status;
    }
    if (!failed && phase == HLS_PHASE_BEFORE_MPI && first_without_mpi == NO_RANK)
        first_without_mpi = index;
    if (++exited_count == hls_job->node_size || index == first_failed || index == first_without_mpi)
        pthread_cond_signal(&news);
    pthread_mutex_unlock(&lock);
    for (;;)
        pause();
}

static void *run_rank(void *argument) {
    int index = (int)(intptr_t)argument;
    hls_set_current_index(index);
    hls_bind_thread(index);
    char name[32];
    snprintf(name, sizeof name, "rank %d", hls_rank_of(index));
    pthread_setname_np(pthread_self(), name);
    // So that an overflow of the stack can be reported.
    char signal_stack[SIGNAL_STACK];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);

    hls_take_own_descriptors();
    hls_image_load();
    struct hls_program program = plan->program;
    program.main = hls_address_in_clone(program.main, index);
    program.exited = rank_exited;
    typeof(hls_run_program) *run = hls_address_in_clone(hls_run_program, index);
    run(&program);
    return NULL;
}

// `ulimit -s`. The kernel refuses one mapping that is larger than its memory.
static size_t stack_size(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    struct sysinfo system;
    sysinfo(&system);
    size_t address_space_share = ((size_t)1 << 44) / hls_job->node_size;
    size_t largest = MIN(system.totalram * system.mem_unit / 2, address_space_share);
    return MIN(limit.rlim_cur, largest) + SIGNAL_STACK;
}

// A rank that raises its limit grows its stack into the guard, which costs only address space.
static size_t guard_size(void) {
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    return STACK_GUARD + (address_space.rlim_cur == RLIM_INFINITY ? STACK_GROWTH : 0);
}

static void start_threads(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size());
    pthread_attr_setguardsize(&attributes, guard_size());
    for (int index = 0; index < hls_job->node_size; index++) {
        pthread_t thread;
        int error = pthread_create(&thread, &attributes, run_rank, (void *)(intptr_t)index);
        if (error)
            hls_stop(EXIT_FAILURE,
                     "cannot start rank %d: %s; raise 'ulimit -u' and 'ulimit -v', or lower "
                     "'ulimit -s'",
                     hls_rank_of(index), strerror(error));
    }
    pthread_attr_destroy(&attributes);
}

static long milliseconds_now(void) {
    return hls_nanoseconds(CLOCK_MONOTONIC) / HLS_MILLISECOND;
}

static void wait_until(long milliseconds) {
    struct timespec end = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    pthread_cond_timedwait(&news, &lock, &end);
}

static void stop_if_mpi_lacks(int rank) {
    for (int index = 0; index < hls_job->node_size; index++)
        if (hls_phase_of(index) != HLS_PHASE_BEFORE_MPI)
            hls_stop(EXIT_FAILURE, "rank %d exited without calling MPI_Init, which rank %d called",
                     rank, hls_rank_of(index));
}

static int report_failure(void) {
    int rank = hls_rank_of(first_failed);
    if (hls_phase_of(first_failed) == HLS_PHASE_IN_MPI)
        hls_stop(failed_status ?: EXIT_FAILURE,
                 "rank %d exited with status %d without calling MPI_Finalize", rank, failed_status);
    if (exited_count < hls_job->node_size)
        hls_stop(failed_status, "rank %d exited with status %d", rank, failed_status);
    if (hls_job->size > 1)
        dprintf(STDERR_FILENO, "hlsrun: rank %d exited with status %d\n", rank, failed_status);
    return failed_status;
}

static int supervise(void) {
    long limit = plan->timeout ? milliseconds_now() + 1000L * plan->timeout : LONG_MAX;
    long end_of_grace = LONG_MAX;
    long next_look = milliseconds_now() + POLL_MILLISECONDS;
    while (exited_count < hls_job->node_size) {
        long now = milliseconds_now();
        end_if_signalled();
        if (now >= end_of_grace && !is_signalled())
            break;
        if (now >= limit)
            hls_stop(ETIMEDOUT, "the job has run for the %d s that --timeout allows",
                     plan->timeout);
        // After MPI_Finalize no rank waits for another, so all may finish.
        if (first_failed != NO_RANK && hls_phase_of(first_failed) != HLS_PHASE_AFTER_MPI)
            end_of_grace = MIN(end_of_grace, now + GRACE_MILLISECONDS);
        if (first_without_mpi != NO_RANK)
            stop_if_mpi_lacks(hls_rank_of(first_without_mpi));
        if (hls_remote_rank_without_mpi() >= 0)
            stop_if_mpi_lacks(hls_remote_rank_without_mpi());
        if (now >= next_look) {
            if (end_of_grace == LONG_MAX && !is_signalled())
                (hls_spans_nodes() ? hls_stop_if_nodes_are_stalled : hls_stop_if_stalled)();
            next_look = now + POLL_MILLISECONDS;
        }
        hls_output_flush_overdue();
        wait_until(now + TICK_MILLISECONDS);
    }
    end_if_signalled();
    return first_failed == NO_RANK ? EXIT_SUCCESS : report_failure();
}

// At the hard limit the kernel leaves no chance to say so.
static void warn_of_time_limit(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_CPU, &limit);
    if (limit.rlim_cur != RLIM_INFINITY && hls_job->node_size > 1)
        dprintf(STDERR_FILENO,
                "hlsrun: %d ranks that are threads share the %lu s of 'ulimit -t'; raise it, or "
                "give --processes\n",
                hls_job->node_size, limit.rlim_cur);
}

int run_ranks(const struct plan *given) {
    plan = given;
    warn_of_time_limit();
    for (int index = 0; plan->report_bindings && index < hls_job->node_size; index++) {
        char *binding = hls_describe_binding(index);
        dprintf(STDERR_FILENO, "hlsrun: rank %d is %s\n", hls_rank_of(index), binding);
        free(binding);
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&news, &attributes);
    hls_descriptors_start(hls_spans_nodes() || plan->under_gdb);
    start_threads();
    // This thread hands out the signals from outside, also those that the job began by blocking.
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    pthread_mutex_lock(&lock);
    int status = supervise();
    pthread_mutex_unlock(&lock);
    return status;
}
