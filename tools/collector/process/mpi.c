// SPDX-License-Identifier: LGPL-3.0-or-later
// Stands before MPI's start, its end and its blocking collectives, without its header: in every
// MPI's C interface their arguments are words. Fortran's bindings may call the PMPI_ names.
#include "runtime/job/job.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/process/process.h"

#include <dlfcn.h>
#include <stdlib.h>

// MPI_COMM_WORLD in MPICH and all that derives from it.
#define WORLD_OF_MPICH 0x44000000

// Each with the position of its communicator.
// clang-format off
#define COLLECTIVES(X) \
    X(Barrier, 0) X(Bcast, 4) X(Gather, 7) X(Gatherv, 8) X(Scatter, 7) X(Scatterv, 8) \
    X(Allgather, 6) X(Allgatherv, 7) X(Alltoall, 6) X(Alltoallv, 8) X(Alltoallw, 8) X(Reduce, 6) \
    X(Allreduce, 5) X(Reduce_scatter, 5) X(Reduce_scatter_block, 5) X(Scan, 5) X(Exscan, 5)
// clang-format on

typedef uintptr_t word;
typedef int function(word, word, word, word, word, word, word, word, word);
typedef int inquiry(word communicator, int *answer);

struct call {
    const char *name;
    function **next;
    const void *caller;
    const word *arguments;
};

static inquiry *count_ranks; // NULL unless this is a rank of the recorded job.
static __thread bool is_in_mpi;

// A library that was opened privately, such as Python's extension, has an MPI that only it sees.
static void *look_up(const char *name, const void *caller) {
    void *found = dlsym(RTLD_NEXT, name);
    Dl_info library;
    void *handle = !found && dladdr(caller, &library)
                       ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    if (handle) {
        found = dlsym(handle, name);
        dlclose(handle);
    }
    dlerror(); // The failure is not the program's.
    return found;
}

static int pass_on(const struct call *call) {
    function *next = __atomic_load_n(call->next, __ATOMIC_RELAXED);
    if (!next)
        __atomic_store_n(call->next, next = look_up(call->name, call->caller), __ATOMIC_RELAXED);
    if (!next)
        hls_stop(EXIT_FAILURE, "the program calls %s, which no library has", call->name);
    bool was_in_mpi = is_in_mpi;
    is_in_mpi = true;
    const word *a = call->arguments;
    int result = next(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    is_in_mpi = was_in_mpi;
    return result;
}

// The program may have its own copy of Open MPI's object.
static word find_world(const void *caller) {
    const char *name = "ompi_mpi_comm_world";
    return (word)(dlsym(RTLD_DEFAULT, name) ?: look_up(name, caller)) ?: WORLD_OF_MPICH;
}

static void join_job(const void *caller) {
    inquiry *find_rank = look_up("PMPI_Comm_rank", caller);
    inquiry *find_size = look_up("PMPI_Comm_size", caller);
    word world = find_world(caller);
    int rank, size;
    if (find_rank && find_size && find_rank(world, &rank) == 0 && find_size(world, &size) == 0 &&
        name_log(rank, size))
        count_ranks = find_size;
}

// What MPI allocates as it starts is not the program's.
static int begin(const struct call *call, int unused) {
    (void)unused;
    if (is_in_mpi || !start_collecting() || !enter())
        return pass_on(call);
    int result = pass_on(call);
    if (result == 0)
        join_job(call->caller);
    leave();
    if (!count_ranks)
        stop_collecting();
    return result;
}

static int end(const struct call *call, int unused) {
    (void)unused;
    if (count_ranks && !is_in_mpi) {
        compare_at_collective("MPI_Finalize");
        stop_collecting();
        count_ranks = NULL;
        node->is_complete = true;
    }
    return pass_on(call);
}

static int meet(const struct call *call, int position) {
    int size;
    if (count_ranks && !is_in_mpi && count_ranks(call->arguments[position], &size) == 0 &&
        size == node->job_ranks)
        compare_at_collective(call->name + (*call->name == 'P'));
    return pass_on(call);
}

#define DEFINE(name, how, position)                                                             \
    HLS_EXPORT function name;                                                                   \
    int name(word a0, word a1, word a2, word a3, word a4, word a5, word a6, word a7, word a8) { \
        static function *next;                                                                  \
        const word arguments[] = {a0, a1, a2, a3, a4, a5, a6, a7, a8};                          \
        return how(&(struct call){#name, &next, __builtin_return_address(0), arguments},        \
                   position);                                                                   \
    }
#define DEFINE_BOTH(name, how, position) \
    DEFINE(MPI_##name, how, position) DEFINE(PMPI_##name, how, position)
#define DEFINE_COLLECTIVE(name, position) DEFINE_BOTH(name, meet, position)

DEFINE_BOTH(Init, begin, 0)
DEFINE_BOTH(Init_thread, begin, 0)
DEFINE_BOTH(Finalize, end, 0)
COLLECTIVES(DEFINE_COLLECTIVE)
