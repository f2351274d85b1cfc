// SPDX-License-Identifier: LGPL-3.0-or-later
// The process itself: its threads, its streams, its locked memory and its end.
#include "runtime/check/check.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/common.h"
#include "runtime/preload/preload.h"
#include "runtime/site/preload/next.h"
#include "runtime/site/site.h"
#include "runtime/stacks/owners.h"
#include "runtime/storage/storage.h"

#include <stdlib.h>
#include <sys/mman.h>

struct launch {
    void *(*routine)(void *);
    void *argument;
    enum hls_owner owner;
};

HLS_EXPORT const struct hls_site_preload hls_site_preload = {&malloc_filter, take_faults};

static void *begin_thread(void *argument) {
    struct launch launch = *(struct launch *)argument;
    free(argument);
    HLS_IF_CHECKING(hls_check_thread());
    if (launch.owner != HLS_OF_MPI)
        hls_thread_begins(launch.routine);
    return launch.routine(launch.argument);
}

HLS_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*routine)(void *), void *argument) {
    Dl_info library;
    struct launch *launch = hls_allocate(1, sizeof *launch);
    *launch =
        (struct launch){routine, argument,
                        dladdr(routine, &library) ? hls_owner_of(library.dli_fname) : HLS_OF_USER};
    if (launch->owner != HLS_OF_MPI && launch->owner != HLS_OF_OPENMP)
        hls_site_has_threads = true;
    int error = NEXT(pthread_create)(thread, attributes, begin_thread, launch);
    if (error)
        free(launch);
    return error;
}

HLS_EXPORT void _exit(int status) {
    status = hls_site_end(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

HLS_EXPORT void _Exit(int status) {
    _exit(status);
}

// A stream is the process's own even if a `single` opens it. See site/streams.c.
#define OPEN(name, parameters, arguments)                                              \
    HLS_EXPORT FILE *name parameters {                                                 \
        typeof(name) *next_function = NEXT(name);                                      \
        HLS_OWN_BLOCKS;                                                                \
        __attribute__((cleanup(hls_site_end_opening), unused)) struct hls_heap *heap = \
            hls_site_begin_opening();                                                  \
        return next_function arguments;                                                \
    }

OPEN(fopen, (const char *path, const char *mode), (path, mode))
OPEN(fopen64, (const char *path, const char *mode), (path, mode))
OPEN(fdopen, (int descriptor, const char *mode), (descriptor, mode))
OPEN(popen, (const char *command, const char *mode), (command, mode))
OPEN(tmpfile, (void), ())
OPEN(tmpfile64, (void), ())

// It would fill the whole segment, which is larger than the memory.
HLS_EXPORT int mlockall(int flags) {
    return NEXT(mlockall)(flags | (flags && hls_ranks_are_processes() ? MCL_ONFAULT : 0));
}
