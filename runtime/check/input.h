// SPDX-License-Identifier: LGPL-3.0-or-later
// HLS data is write-protected, and a system call that fills it would fail.
#pragma once

#include "runtime/check/check.h"
#include "runtime/registry/shared.h"

#include <sched.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

// Inlined, so that the check sees who called the function.
__attribute__((always_inline)) static inline int begin_input(const struct iovec *parts, int count) {
    if (__builtin_expect(!hls_checking || !parts, true))
        return 0;
    int shared = 0;
    for (int i = 0; i < count; i++) {
        if (parts[i].iov_len > 0 && hls_is_shared(parts[i].iov_base)) {
            hls_check_input(parts[i].iov_base, parts[i].iov_len);
            shared++;
        }
    }
    return shared;
}

static inline void end_input(const int *count) {
    for (int i = 0; i < *count; i++)
        hls_check_input_done();
}

// These keep the buffers writable to the end of the block.
#define FILLS_PARTS(parts, count) \
    __attribute__((cleanup(end_input), unused)) int input = begin_input(parts, count)
#define FILLS(buffer, size) FILLS_PARTS((&(struct iovec){buffer, size}), 1)

// What _FORTIFY_SOURCE calls instead.
size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *stream);
size_t __fread_unlocked_chk(void *buffer, size_t room, size_t size, size_t count, FILE *stream);
char *__getcwd_chk(char *path, size_t size, size_t room);
ssize_t __read_chk(int descriptor, void *buffer, size_t size, size_t room);
ssize_t __pread_chk(int descriptor, void *buffer, size_t size, off_t offset, size_t room);
ssize_t __recv_chk(int socket, void *buffer, size_t size, size_t room, int flags);
ssize_t __recvfrom_chk(int socket, void *buffer, size_t size, size_t room, int flags,
                       __SOCKADDR_ARG sender, socklen_t *length);

// The functions that both kinds of rank replace for this alone. A large fread goes straight to the
// kernel too. X gets the type, the name, the parameters, the arguments and what is filled.
#define HLS_INPUT_FUNCTIONS(X)                                                                     \
    X(size_t, fread, (void *buffer, size_t size, size_t count, FILE *stream),                      \
      (buffer, size, count, stream), FILLS(buffer, (size * count)))                                \
    X(size_t, fread_unlocked, (void *buffer, size_t size, size_t count, FILE *stream),             \
      (buffer, size, count, stream), FILLS(buffer, (size * count)))                                \
    X(size_t, __fread_chk, (void *buffer, size_t room, size_t size, size_t count, FILE *stream),   \
      (buffer, room, size, count, stream), FILLS(buffer, (size * count)))                          \
    X(size_t, __fread_unlocked_chk,                                                                \
      (void *buffer, size_t room, size_t size, size_t count, FILE *stream),                        \
      (buffer, room, size, count, stream), FILLS(buffer, (size * count)))                          \
    X(ssize_t, readv, (int descriptor, const struct iovec *parts, int count),                      \
      (descriptor, parts, count), FILLS_PARTS(parts, count))                                       \
    X(ssize_t, pread, (int descriptor, void *buffer, size_t size, off_t offset),                   \
      (descriptor, buffer, size, offset), FILLS(buffer, size))                                     \
    X(ssize_t, __pread_chk,                                                                        \
      (int descriptor, void *buffer, size_t size, off_t offset, size_t room),                      \
      (descriptor, buffer, size, offset, room), FILLS(buffer, size))                               \
    X(ssize_t, preadv, (int descriptor, const struct iovec *parts, int count, off_t offset),       \
      (descriptor, parts, count, offset), FILLS_PARTS(parts, count))                               \
    X(ssize_t, recv, (int socket, void *buffer, size_t size, int flags),                           \
      (socket, buffer, size, flags), FILLS(buffer, size))                                          \
    X(ssize_t, __recv_chk, (int socket, void *buffer, size_t size, size_t room, int flags),        \
      (socket, buffer, size, room, flags), FILLS(buffer, size))                                    \
    X(ssize_t, recvfrom,                                                                           \
      (int socket, void *buffer, size_t size, int flags, __SOCKADDR_ARG sender,                    \
       socklen_t *length),                                                                         \
      (socket, buffer, size, flags, sender, length), FILLS(buffer, size))                          \
    X(ssize_t, __recvfrom_chk,                                                                     \
      (int socket, void *buffer, size_t size, size_t room, int flags, __SOCKADDR_ARG sender,       \
       socklen_t *length),                                                                         \
      (socket, buffer, size, room, flags, sender, length), FILLS(buffer, size))                    \
    X(ssize_t, recvmsg, (int socket, struct msghdr *message, int flags), (socket, message, flags), \
      FILLS_PARTS(message->msg_iov, (int)message->msg_iovlen))                                     \
    X(ssize_t, getrandom, (void *buffer, size_t size, unsigned flags), (buffer, size, flags),      \
      FILLS(buffer, size))                                                                         \
    X(char *, getcwd, (char *path, size_t size), (path, size), FILLS(path, size))                  \
    X(char *, __getcwd_chk, (char *path, size_t size, size_t room), (path, size, room),            \
      FILLS(path, size))                                                                           \
    X(int, uname, (struct utsname * names), (names), FILLS(names, sizeof *names))                  \
    X(int, sysinfo, (struct sysinfo * figures), (figures), FILLS(figures, sizeof *figures))        \
    X(int, sched_getaffinity, (pid_t thread, size_t size, cpu_set_t * processors),                 \
      (thread, size, processors), FILLS(processors, size))                                         \
    X(int, getentropy, (void *buffer, size_t size), (buffer, size), FILLS(buffer, size))

// X gets a name and the function that it stands for.
#define HLS_INPUT_ALIASES(X)       \
    X(pread64, pread);             \
    X(__pread64_chk, __pread_chk); \
    X(preadv64, preadv)
