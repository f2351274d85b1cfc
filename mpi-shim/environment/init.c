// SPDX-License-Identifier: LGPL-3.0-or-later
// The life of MPI on a rank.
#include "mpi-shim/environment/init.h"

#include "arch-copy.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/protocol.h"
#include "runtime/job/job.h"
#include "runtime/topology/topology.h"

#include <pthread.h>
#include <stdlib.h>

static int thread_level;
static pthread_t main_thread;

static _Atomic enum hls_phase world_phase; // That of MPI_Init and MPI_Finalize alone.

// Any thread may begin or end a session.
static pthread_mutex_t users_lock = PTHREAD_MUTEX_INITIALIZER;
static int user_count;

// Runs while the rank waits at `single` or `barrier`.
static void progress_outside_mpi(void) {
    // Without the lock, no thread but the main one may touch the shim.
    if (self.mode != CALLS_LOCKED && !pthread_equal(pthread_self(), main_thread))
        return;
    ENTER_MPI_AS(NULL);
    progress_before_sleep();
}

static void start_once(int index) {
    self.index = index;
    self.rank = hls_rank_of(index);
    copy_set_cache_size(hls_last_cache_size());
    protocol_start();
    comms_start();
}

void add_user(const char *function, int level) {
    int index = hls_current_index();
    if (index == HLS_NO_INDEX)
        hls_stop(EXIT_FAILURE, "%s was called outside a rank; start the program with hlsrun",
                 function);
    pthread_mutex_lock(&users_lock);
    if (hls_phase_of(index) == HLS_PHASE_BEFORE_MPI)
        start_once(index);
    if (user_count++ == 0)
        main_thread = pthread_self();
    if (self.mode != CALLS_LOCKED)
        self.mode = level >= MPI_THREAD_SERIALIZED ? CALLS_LOCKED : CALLS_DIRECT;
    hls_set_progress(index, progress_outside_mpi);
    hls_set_phase(index, HLS_PHASE_IN_MPI);
    pthread_mutex_unlock(&users_lock);
}

void remove_user(void) {
    pthread_mutex_lock(&users_lock);
    if (--user_count == 0) {
        hls_set_progress(self.index, NULL);
        hls_set_phase(self.index, HLS_PHASE_AFTER_MPI);
        self.mode = CALLS_REFUSED;
    }
    pthread_mutex_unlock(&users_lock);
}

static void initialize(const char *function, int level) {
    if (world_phase != HLS_PHASE_BEFORE_MPI)
        hls_stop(EXIT_FAILURE, "rank %d called %s, but MPI can be initialised only once", self.rank,
                 function);
    add_user(function, level);
    thread_level = level;
    main_thread = pthread_self();
    world_phase = HLS_PHASE_IN_MPI;
}

int PMPI_Init(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    initialize("MPI_Init", MPI_THREAD_SINGLE);
    return MPI_SUCCESS;
}

int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    (void)argc;
    (void)argv;
    int level = required < MPI_THREAD_SINGLE     ? MPI_THREAD_SINGLE
                : required > MPI_THREAD_MULTIPLE ? MPI_THREAD_MULTIPLE
                                                 : required;
    initialize("MPI_Init_thread", level);
    if (provided)
        *provided = level;
    return MPI_SUCCESS;
}

int PMPI_Finalize(void) {
    ENTER_MPI();
    if (world_phase != HLS_PHASE_IN_MPI)
        return world_result(
            mpi_error(MPI_ERR_OTHER, "only sessions are open; end each with MPI_Session_finalize"));
    int error = world_result(comms_delete_attributes());
    // Until every rank is here, one may still be reading our buffers or need our progress.
    PMPI_Barrier(MPI_COMM_WORLD);
    world_phase = HLS_PHASE_AFTER_MPI;
    hls_set_phase(self.index, HLS_PHASE_AFTER_MPI); // Even if a library leaves its session open.
    remove_user();
    return error;
}

int PMPI_Abort(MPI_Comm comm, int code) {
    (void)comm;
    hls_stop(code, "rank %d called MPI_Abort with error code %d", hls_rank_of(hls_current_index()),
             code);
}

// These four may be called from any thread, so they stay clear of ENTER_MPI unless they fail.
static int answer(const char *function, int *result, int value) {
    if (result) {
        *result = value;
        return MPI_SUCCESS;
    }
    ENTER_MPI_AS(function);
    return world_result(check_given(result));
}

int PMPI_Initialized(int *flag) {
    return answer("MPI_Initialized", flag, world_phase != HLS_PHASE_BEFORE_MPI);
}

int PMPI_Finalized(int *flag) {
    return answer("MPI_Finalized", flag, world_phase == HLS_PHASE_AFTER_MPI);
}

int PMPI_Query_thread(int *provided) {
    return answer("MPI_Query_thread", provided, thread_level);
}

int PMPI_Is_thread_main(int *flag) {
    return answer("MPI_Is_thread_main", flag, pthread_equal(pthread_self(), main_thread) != 0);
}
