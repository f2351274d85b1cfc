// SPDX-License-Identifier: LGPL-3.0-or-later
// The start and the end of MPI, and its progress while a rank waits for us.
#include "runtime/site/mpi/environment.h"

#include "runtime/job/job.h"
#include "runtime/site/mpi/requests.h"
#include "runtime/site/mpi/windows.h"
#include "runtime/site/site.h"
#include "runtime/sync/wait.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>

enum {
    POLLS_PER_PROGRESS = 64, // A meeting of ranks that are all on time costs the MPI nothing.
    SPINS = 2000,
};

#if !defined FOR_MPICH && !defined MPI_SESSION_NULL
typedef struct ompi_instance_t *MPI_Session;
#endif

// What MPI_Init gives, and then the same of a session of ours, which lasts while the program has
// any.
static struct handles {
    int users;
    MPI_Group world;
    MPI_Comm self;
} of_init, of_session;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // Guards their changes.
static MPI_Session session;
static int thread_level = MPI_THREAD_SERIALIZED; // Which assumes least.
static _Atomic bool may_poll;

MPI_Group world_group(void) {
    return of_init.users ? of_init.world : of_session.world;
}

MPI_Comm own_comm(void) {
    return of_init.users ? of_init.self : of_session.self;
}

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

static void make_progress(void) {
    if (may_poll)
        poll_mpi();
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
    if (of_init.users)
        real_Abort(MPI_COMM_WORLD, status);
}

#ifdef FOR_MPICH
static void meet_in_finalize(void) {
}
#else
static int await_group(MPI_Comm comm, int key, void *value, void *context) {
    (void)comm, (void)key, (void)value, (void)context;
    hls_site_await_finalize(poll_mpi);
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

static void start_layer(struct handles *handles) {
    int rank, size;
    PMPI_Group_rank(handles->world, &rank);
    PMPI_Group_size(handles->world, &size);
    hls_site_enter_mpi(rank, size, abort_job);
    handles->users = 1;
    if (!hls_ranks_are_processes() || (of_init.users && of_session.users))
        return;
    start_parties();
    may_poll = true;
    hls_set_progress(hls_current_index(), progress_outside_call);
}

// These bracket the MPI's end of either.
static void begin_to_stop(void) {
    if (of_init.users && of_session.users)
        return;
    hls_set_progress(hls_current_index(), NULL);
    may_poll = false;
}

static void stop_layer(struct handles *handles) {
    handles->users = 0;
    if (of_init.users || of_session.users)
        return;
    stop_parties();
    stop_windows();
    hls_site_leave_mpi();
}

static int start(int error) {
    if (error || of_init.users)
        return error;
    pthread_mutex_lock(&lock);
    PMPI_Query_thread(&thread_level);
    PMPI_Comm_group(MPI_COMM_WORLD, &of_init.world);
    of_init.self = MPI_COMM_SELF;
    start_layer(&of_init);
    pthread_mutex_unlock(&lock);
    hls_site_await_group();
    if (party_of(MPI_COMM_WORLD))
        meet_in_finalize();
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
    begin_to_stop();
    int error = real_Finalize();
    pthread_mutex_lock(&lock);
    thread_level = MPI_THREAD_SERIALIZED;
    stop_layer(&of_init);
    pthread_mutex_unlock(&lock);
    return error;
}

// Not every MPI has these two.
static void make_session_handles(void) {
    int (*find_group)(MPI_Session, const char *, MPI_Group *) =
        find_real("PMPI_Group_from_session_pset");
    int (*make_comm)(MPI_Group, const char *, MPI_Info, MPI_Errhandler, MPI_Comm *) =
        find_real("PMPI_Comm_create_from_group");
    MPI_Group self;
    find_group(session, "mpi://WORLD", &of_session.world);
    find_group(session, "mpi://SELF", &self);
    char *tag = hls_format("hls-%d", hls_rank_of(hls_current_index()));
    make_comm(self, tag, MPI_INFO_NULL, MPI_ERRORS_RETURN, &of_session.self);
    free(tag);
    PMPI_Group_free(&self);
}

INTERCEPT(Session_init, (MPI_Info info, MPI_Errhandler handler, MPI_Session *result),
          (info, handler, result)) {
    int error = real_Session_init(info, handler, result);
    pthread_mutex_lock(&lock);
    if (!error && of_session.users > 0) {
        of_session.users++;
    } else if (!error && !(error = real_Session_init(info, MPI_ERRORS_RETURN, &session))) {
        make_session_handles();
        start_layer(&of_session);
    }
    pthread_mutex_unlock(&lock);
    return error;
}

INTERCEPT(Session_finalize, (MPI_Session * given), (given)) {
    int error = real_Session_finalize(given);
    pthread_mutex_lock(&lock);
    if (!error && of_session.users > 1) {
        of_session.users--;
    } else if (!error) {
        begin_to_stop();
        PMPI_Comm_free(&of_session.self);
        PMPI_Group_free(&of_session.world);
        error = real_Session_finalize(&session);
        stop_layer(&of_session);
    }
    pthread_mutex_unlock(&lock);
    return error;
}
