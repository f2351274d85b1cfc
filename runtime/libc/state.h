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
#include <pthread.h>
#include <spawn.h>

#define OWN(name) hls_libc_##name
#define ALIAS(name, target)                         \
    HLS_EXPORT extern typeof(OWN(target)) OWN(name) \
        __attribute__((alias(HLS_REPLACEMENT_PREFIX #target)))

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
HLS_EXPORT ssize_t OWN(read)(int descriptor, void *buffer, size_t size);
HLS_EXPORT ssize_t OWN(write)(int descriptor, const void *buffer, size_t size);
HLS_EXPORT int OWN(dup)(int descriptor);
HLS_EXPORT int OWN(pipe2)(int ends[2], int flags);
HLS_EXPORT int OWN(dup2)(int from, int to);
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
    void (*exited)(int status, bool main_runs_on);
} rank;

void start_descriptors(void);
void start_streams(void);

// The descriptor of the process behind one of the rank's.
int real_descriptor(int descriptor);

// The job's descriptor 1 or 2, where lines are merged, if this one leads there. Otherwise 0.
int merged_output(int descriptor);

// 1 for "/dev/stdout" and so on, or else -1. Opening the job's own would empty its log.
int standard_descriptor_named(const char *path);

// For a descriptor that has just been opened: it stands in for a closed one from 0 to 2, if any.
void also_use_as_standard(int descriptor);
void forget_descriptor(int descriptor);

// Give a child the rank's descriptors 0 to 2.
void adopt_descriptors(void);
void add_descriptor_actions(posix_spawn_file_actions_t *actions);

int flush_all_streams(void);

// Runs `routine` as a thread of the rank, and the destructors of what the thread owns after it.
void *run_as_thread(void *(*routine)(void *), void *argument);
void destroy_thread_objects(void);
void destroy_key_values(void);
bool has_one_thread(void);
void forget_other_threads(void);
int64_t cpu_nanoseconds(void);

// `end` is above every frame of the program.
void start_stack(void *end);

// fcntl with F_GETLK, F_SETLK or F_SETLKW. Closing any descriptor of a file releases its locks.
int lock_file(int descriptor, int command, struct flock *request);
bool has_file_locks(void);
void release_locks_on(int descriptor);
void release_all_locks(void);

// Ends the calling child if it is about to execute the MPI program that was meant to be the rank.
void refuse_wrapped_program(const char *name);

// Lets the rank's wait calls collect the child.
void add_child(pid_t child);

void adopt_locale(void);
void stop_timer(void);

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

#pragma GCC visibility pop
