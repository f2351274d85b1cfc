// SPDX-License-Identifier: LGPL-3.0-or-later
// The stack of the rank's first thread stands for that of a process: interpreters and garbage
// collectors ask where it ends, and many programs raise its limit to make it grow.
#include "runtime/libc/state.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LASTING_GUARD = 1 << 20
};

HLS_EXPORT void *OWN(__libc_stack_end);
extern void *__libc_stack_end;

static pthread_t first_thread;

void start_stack(void *end) {
    __libc_stack_end = end;
    first_thread = pthread_self();
}

// The preload leaves a wide guard below the stack, to take from.
static void grow_stack(rlim_t limit) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(first_thread, &attributes) != 0)
        return;
    char *start;
    size_t size, guard, page = getpagesize();
    pthread_attr_getstack(&attributes, (void **)&start, &size);
    pthread_attr_getguardsize(&attributes, &guard);
    pthread_attr_destroy(&attributes);
    size_t present = (char *)__libc_stack_end - start;
    if (limit <= present)
        return;
    size_t more = roundup(MIN(limit - present, guard - LASTING_GUARD), page);
    mprotect(start - more, more, PROT_READ | PROT_WRITE);
}

static bool would_count_all_ranks(int resource, const struct rlimit *wanted) {
    struct rlimit present;
    return (resource == RLIMIT_CPU || resource == RLIMIT_AS || resource == RLIMIT_DATA) &&
           getrlimit(resource, &present) == 0 && wanted->rlim_cur < present.rlim_cur;
}

// The limit is the job's, so a rank that only reads it may find that another has raised it.
HLS_EXPORT int OWN(prlimit)(pid_t process, int resource, const struct rlimit *wanted,
                            struct rlimit *previous) {
    process = process == rank.id && !rank.is_forked ? 0 : process;
    if (wanted && process == 0 && !is_alone() && would_count_all_ranks(resource, wanted))
        hls_refuse_call("setrlimit for processor time or memory");
    int result = prlimit(process, resource, wanted, previous);
    const struct rlimit *limit = wanted ?: previous;
    if (result == 0 && resource == RLIMIT_STACK && limit)
        grow_stack(limit->rlim_cur);
    return result;
}
ALIAS(prlimit64, prlimit);

HLS_EXPORT int OWN(getrlimit)(int resource, struct rlimit *limit) {
    return OWN(prlimit)(0, resource, NULL, limit);
}
ALIAS(getrlimit64, getrlimit);

HLS_EXPORT int OWN(setrlimit)(int resource, const struct rlimit *limit) {
    return OWN(prlimit)(0, resource, limit, NULL);
}
ALIAS(setrlimit64, setrlimit);

// Many programs only ask for the break, to report their memory.
HLS_EXPORT void *OWN(sbrk)(intptr_t change) {
    if (change != 0 && !is_alone())
        hls_refuse_call("sbrk");
    return sbrk(change);
}
