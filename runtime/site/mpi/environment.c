// SPDX-License-Identifier: LGPL-3.0-or-later
// The start and the end of MPI, and its progress while a rank waits for us.
#include "runtime/job/job.h"
#include "runtime/site/mpi/requests.h"
#include "runtime/site/site.h"
#include "runtime/sync/wait.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>

enum {
    POLLS_PER_PROGRESS = 64, // A meeting of ranks that are all on time costs the MPI nothing.
    SPINS = 2000,
    RARE_TAG = 32749,
};

static int own_rank;
static int thread_level;
static bool has_started;

void *find_real(const char *name) {
    HLS_OWN_BLOCKS;
    void *function = dlsym(RTLD_NEXT, name);
    if (!function)
        hls_stop(EXIT_FAILURE, "the program has called %s, which its MPI lacks", name + 1);
    return function;
}

void *find_profiler(const char *name) {
    HLS_OWN_BLOCKS;
    char *real_name = hls_format("P%s", name);
    void *function = dlsym(RTLD_NEXT, name);
    Dl_info front, real;
    bool is_profiler = dladdr(function, &front) && dladdr(find_real(real_name), &real) &&
                       front.dli_fbase != real.dli_fbase;
    free(real_name);
    return is_profiler ? function : NULL;
}

// A probe that finds nothing polls the network, but in MPICH not on MPI_COMM_SELF.
static void probe(void) {
    PMPI_Iprobe(own_rank, RARE_TAG, MPI_COMM_WORLD, &(int){0}, MPI_STATUS_IGNORE);
}

static void make_progress(void) {
    if (has_started)
        probe();
    advance_exchanges();
}

void wait_in_call(unsigned *polls) {
    ++*polls;
    if (*polls < SPINS && !hls_job->oversubscribed && *polls % POLLS_PER_PROGRESS != 0) {
        hls_relax_processor();
        return;
    }
    make_progress();
    if (*polls >= SPINS || hls_job->oversubscribed)
        sched_yield();
}

// A thread at a `single` may not be the one whose turn it is to call MPI.
static bool may_call_mpi(void) {
    int is_main = true;
    if (thread_level < MPI_THREAD_SERIALIZED)
        PMPI_Is_thread_main(&is_main);
    return thread_level == MPI_THREAD_SERIALIZED ? !hls_site_has_threads : is_main;
}

static void progress_outside_call(void) {
    static __thread unsigned polls __attribute__((tls_model("initial-exec")));
    if (++polls % POLLS_PER_PROGRESS == 0 && may_call_mpi())
        make_progress();
}

INTERCEPT(Abort, (MPI_Comm comm, int status), (comm, status)) {
    if (hls_last_words)
        hls_last_words();
    return real_Abort(comm, status);
}

static void abort_job(int status) {
    real_Abort(MPI_COMM_WORLD, status);
}

#ifdef FOR_MPICH
static void meet_in_finalize(void) {
}
#else
static int await_group(MPI_Comm comm, int key, void *value, void *context) {
    (void)comm, (void)key, (void)value, (void)context;
    hls_site_await_finalize(probe);
    return MPI_SUCCESS;
}

// Open MPI 4.1's mpirun now and then hangs if a rank ends, as one that the checks stop does, while
// others are in the fence of MPI_Finalize. So they wait for it here instead. The first attribute of
// MPI_COMM_SELF is the last to go, when those of the program have done their messages.
static void meet_in_finalize(void) {
    int key;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, await_group, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}
#endif

static int start(int error) {
    if (error || has_started)
        return error;
    int size;
    PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    if (hls_ranks_are_processes()) {
        PMPI_Query_thread(&thread_level);
        has_started = true;
        hls_set_progress(hls_current_index(), progress_outside_call);
    }
    hls_site_enter_mpi(own_rank, size, abort_job);
    if (has_started) {
        start_parties();
        meet_in_finalize();
    }
    return MPI_SUCCESS;
}

INTERCEPT(Init, (int *argc, char ***argv), (argc, argv)) {
    return start(real_Init(argc, argv));
}

INTERCEPT(Init_thread, (int *argc, char ***argv, int wanted, int *given),
          (argc, argv, wanted, given)) {
    return start(real_Init_thread(argc, argv, wanted, given));
}

// The attributes of MPI_COMM_SELF may make collectives as it ends, so the parties stay until then.
INTERCEPT(Finalize, (void), ()) {
    hls_set_progress(hls_current_index(), NULL);
    has_started = false;
    int error = real_Finalize();
    stop_parties();
    hls_site_leave_mpi();
    return error;
}
