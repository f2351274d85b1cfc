// SPDX-License-Identifier: LGPL-3.0-or-later
// Where a store would fault on a watched page, a system call fails. So the functions that have the
// kernel fill a buffer open it first. All their arguments and results are words.
#include "runtime/job/job.h"
#include "runtime/loader/loader.h"
#include "tools/collector/measurements.h"

#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>

enum {
    ARGUMENTS = 6,
    LARGEST_STRUCTURE = 512
};

// Each with the position of its buffer, and its size in terms of the arguments `a`.
#define INPUTS(X)                           \
    X(read, 1, a[2])                        \
    X(__read_chk, 1, a[2])                  \
    X(pread, 1, a[2])                       \
    X(pread64, 1, a[2])                     \
    X(__pread_chk, 1, a[2])                 \
    X(__pread64_chk, 1, a[2])               \
    X(recv, 1, a[2])                        \
    X(__recv_chk, 1, a[2])                  \
    X(recvfrom, 1, a[2])                    \
    X(fread, 0, a[1] * a[2])                \
    X(fread_unlocked, 0, a[1] * a[2])       \
    X(__fread_chk, 0, a[2] * a[3])          \
    X(__fread_unlocked_chk, 0, a[2] * a[3]) \
    X(getrandom, 0, a[1])                   \
    X(getentropy, 0, a[1])                  \
    X(getcwd, 0, a[1])                      \
    X(__getcwd_chk, 0, a[1])                \
    X(readlink, 1, a[2])                    \
    X(readlinkat, 2, a[3])                  \
    X(sched_getaffinity, 2, a[1])           \
    X(pthread_getaffinity_np, 2, a[1])      \
    X(poll, 0, a[1] * 8)                    \
    X(epoll_wait, 1, (int)a[2] * (size_t)12)

// These fill a structure, which any argument may point to.
// clang-format off
#define INQUIRIES(X) \
    X(stat) X(stat64) X(lstat) X(lstat64) X(fstat) X(fstat64) X(fstatat) X(fstatat64) X(statx) \
    X(__xstat) X(__xstat64) X(__lxstat) X(__lxstat64) X(__fxstat) X(__fxstat64) X(statfs) \
    X(uname) X(sysinfo) X(times) X(getrusage) X(getrlimit) X(getrlimit64) X(clock_gettime) \
    X(getitimer) X(setitimer) X(timer_gettime) X(nanosleep) X(pipe) X(pipe2) X(socketpair) \
    X(select) X(wait) X(waitpid) X(wait4) X(sigprocmask) X(pthread_sigmask) X(ioctl) X(fcntl) \
    X(fcntl64) X(getsockname) X(getsockopt) X(accept)
// clang-format on

typedef uintptr_t word;
typedef word function(word, word, word, word, word, word);

// It may be the rank's own version of the function.
static word call(void *next, const word *a) {
    function *own = hls_address_in_clone(next, MAX(hls_current_index(), 0));
    return own(a[0], a[1], a[2], a[3], a[4], a[5]);
}

static word fill_buffer(void *next, const word *a, word start, size_t size) {
    __attribute__((cleanup(end_input), unused)) struct input input =
        begin_input((struct span){start, start + size}, true);
    return call(next, a);
}

static word fill_structures(void *next, const word *a, int first) {
    if (first == ARGUMENTS)
        return call(next, a);
    __attribute__((cleanup(end_input), unused)) struct input input =
        begin_input((struct span){a[first], a[first] + LARGEST_STRUCTURE}, false);
    return fill_structures(next, a, first + 1);
}

static word fill_parts(void *next, const word *a, int first) {
    if (first >= MIN((int)a[2], UIO_MAXIOV))
        return call(next, a);
    const struct iovec *part = (const struct iovec *)a[1] + first;
    __attribute__((cleanup(end_input), unused)) struct input input = begin_input(
        (struct span){(word)part->iov_base, (word)part->iov_base + part->iov_len}, true);
    return fill_parts(next, a, first + 1);
}

#define DEFINE(name, how, ...)                                                     \
    static void *next_##name;                                                      \
    static word own_##name(word a0, word a1, word a2, word a3, word a4, word a5) { \
        const word a[] = {a0, a1, a2, a3, a4, a5};                                 \
        return how(next_##name, a, __VA_ARGS__);                                   \
    }
#define DEFINE_INPUT(name, position, size) DEFINE(name, fill_buffer, a[position], size)
#define DEFINE_INQUIRY(name) DEFINE(name, fill_structures, 0)
#define ROW(name, ...) {#name, own_##name, &next_##name},

INPUTS(DEFINE_INPUT)
INQUIRIES(DEFINE_INQUIRY)
DEFINE(readv, fill_parts, 0)
DEFINE(preadv, fill_parts, 0)
DEFINE(preadv64, fill_parts, 0)

static const struct wrapper {
    const char *name;
    function *own;
    void **next;
} wrappers[] = {INPUTS(ROW) INQUIRIES(ROW) ROW(readv) ROW(preadv) ROW(preadv64)};

void *wrap_input(const char *name, void *next) {
    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++) {
        if (strcmp(wrappers[i].name, name) == 0) {
            *wrappers[i].next = next;
            return wrappers[i].own;
        }
    }
    return NULL;
}
