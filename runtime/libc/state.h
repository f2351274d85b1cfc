// SPDX-License-Identifier: LGPL-3.0-or-later
// What the files of the per-rank C library share.
//
// The loader sends the rank's references to a function `name` of a shared library to OWN(name), if
// that exists. In here the plain name still means the real function. A variable such as `stdout`
// means the rank's own everywhere: the program's own if it has one, and else OWN(stdout).
#pragma once

#include "runtime/export.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>

#define OWN(name) hls_libc_##name
#define ALIAS(name, target)                         \
    HLS_EXPORT extern typeof(OWN(target)) OWN(name) \
        __attribute__((alias(HLS_REPLACEMENT_PREFIX #target)))

#define LIST(...) __VA_ARGS__

// Defines OWN(name), whose last named parameter is `format`, by `call` on the va_list `arguments`.
#define VARIADIC(name, call, ...)                \
    HLS_EXPORT int OWN(name)(__VA_ARGS__, ...) { \
        va_list arguments;                       \
        va_start(arguments, format);             \
        int result = call;                       \
        va_end(arguments);                       \
        return result;                           \
    }

HLS_EXPORT _Noreturn void OWN(exit)(int status);
HLS_EXPORT char *OWN(getenv)(const char *name);
HLS_EXPORT int OWN(putenv)(char *assignment);
HLS_EXPORT ssize_t OWN(write)(int descriptor, const void *buffer, size_t size);
HLS_EXPORT int OWN(dup)(int descriptor);
HLS_EXPORT int OWN(pthread_sigmask)(int how, const sigset_t *mask, sigset_t *previous);
HLS_EXPORT int OWN(pthread_create)(pthread_t *thread, const pthread_attr_t *attributes,
                                   void *(*routine)(void *), void *argument);
HLS_EXPORT int OWN(close)(int descriptor);
HLS_EXPORT int OWN(fclose)(FILE *stream);
HLS_EXPORT FILE *OWN(fdopen)(int descriptor, const char *mode);
HLS_EXPORT off_t OWN(lseek)(int descriptor, off_t offset, int origin);

#pragma GCC visibility push(hidden)

extern struct rank {
    int index;
    pid_t id;       // That of its first thread, which it takes for its process ID.
    pid_t job;      // The real process ID.
    bool is_forked; // This is a child of the rank, and has the process to itself.
    void (*exited)(int status);
} rank;

void start_streams(void);

// What the rank's descriptors were opened as, where that needs more than the kernel does.
enum role {
    NO_ROLE,
    DUPLICATES_OUTPUT,
    TAKES_SIGNALS,
};
enum role role_of(int descriptor);
void set_role(int descriptor, enum role role);

// read, on a descriptor from signalfd.
ssize_t read_signals(int descriptor, void *buffer, size_t size);

// The job's descriptor 1 or 2, where lines are merged, if this one leads there. Otherwise 0.
int merged_output(int descriptor);

// The path itself, or if it names something of the process, the rank's counterpart in `room`.
const char *own_path(const char *path, char room[PATH_MAX]);

// For a result of own_path: the descriptor to duplicate in place of opening it, or -1. Opening the
// job's output again would empty its log.
int jobs_stream_named(const char *path);

// Runs `routine` as a thread of the rank, and the destructors of what the thread owns after it.
void *run_as_thread(void *(*routine)(void *), void *argument);
void destroy_thread_objects(void);
void destroy_key_values(void);
bool has_one_thread(void);
void forget_other_threads(void);

// `end` is above every frame of the program.
void start_stack(void *end);

// Where execvp would find the program, in `room`, or NULL.
const char *search_path(const char *name, char room[PATH_MAX]);

// Ends the calling child if it is about to execute the MPI program that was meant to be the rank.
void refuse_wrapped_program(const char *name);

void forget_fork_handlers(const void *module);

// Lets the rank's wait calls collect the child.
void add_child(pid_t child);

void adopt_locale(void);
void stop_timers(void);

// Whether what acts on the whole process reaches no other rank.
static inline bool is_alone(void) {
    return rank.is_forked || hls_job->node_size == 1;
}

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

#pragma GCC visibility pop
