// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions that are replaced only because the kernel fills their buffers. A large fread goes
// straight to the kernel too.
#include "runtime/libc/input.h"

#include "runtime/libc/state.h"

#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

// What _FORTIFY_SOURCE calls instead.
size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *stream);
size_t __fread_unlocked_chk(void *buffer, size_t room, size_t size, size_t count, FILE *stream);
ssize_t __read_chk(int descriptor, void *buffer, size_t size, size_t room);
ssize_t __pread_chk(int descriptor, void *buffer, size_t size, off_t offset, size_t room);
ssize_t __recv_chk(int socket, void *buffer, size_t size, size_t room, int flags);
ssize_t __recvfrom_chk(int socket, void *buffer, size_t size, size_t room, int flags,
                       __SOCKADDR_ARG sender, socklen_t *length);

HLS_EXPORT size_t OWN(fread)(void *buffer, size_t size, size_t count, FILE *stream) {
    FILLS(buffer, (size * count));
    return fread(buffer, size, count, stream);
}

HLS_EXPORT size_t OWN(fread_unlocked)(void *buffer, size_t size, size_t count, FILE *stream) {
    FILLS(buffer, (size * count));
    return fread_unlocked(buffer, size, count, stream);
}

HLS_EXPORT size_t OWN(__fread_chk)(void *buffer, size_t room, size_t size, size_t count,
                                   FILE *stream) {
    FILLS(buffer, (size * count));
    return __fread_chk(buffer, room, size, count, stream);
}

HLS_EXPORT size_t OWN(__fread_unlocked_chk)(void *buffer, size_t room, size_t size, size_t count,
                                            FILE *stream) {
    FILLS(buffer, (size * count));
    return __fread_unlocked_chk(buffer, room, size, count, stream);
}

HLS_EXPORT ssize_t OWN(read)(int descriptor, void *buffer, size_t size) {
    FILLS(buffer, size);
    return (role_of(descriptor) == TAKES_SIGNALS ? read_signals : read)(descriptor, buffer, size);
}

HLS_EXPORT ssize_t OWN(readv)(int descriptor, const struct iovec *parts, int count) {
    FILLS_PARTS(parts, count);
    return readv(descriptor, parts, count);
}

HLS_EXPORT ssize_t OWN(__read_chk)(int descriptor, void *buffer, size_t size, size_t room) {
    return size <= room ? OWN(read)(descriptor, buffer, size)
                        : __read_chk(descriptor, buffer, size, room);
}

HLS_EXPORT ssize_t OWN(pread)(int descriptor, void *buffer, size_t size, off_t offset) {
    FILLS(buffer, size);
    return pread(descriptor, buffer, size, offset);
}
ALIAS(pread64, pread);

HLS_EXPORT ssize_t OWN(__pread_chk)(int descriptor, void *buffer, size_t size, off_t offset,
                                    size_t room) {
    FILLS(buffer, size);
    return __pread_chk(descriptor, buffer, size, offset, room);
}
ALIAS(__pread64_chk, __pread_chk);

HLS_EXPORT ssize_t OWN(preadv)(int descriptor, const struct iovec *parts, int count, off_t offset) {
    FILLS_PARTS(parts, count);
    return preadv(descriptor, parts, count, offset);
}
ALIAS(preadv64, preadv);

HLS_EXPORT ssize_t OWN(recv)(int socket, void *buffer, size_t size, int flags) {
    FILLS(buffer, size);
    return recv(socket, buffer, size, flags);
}

HLS_EXPORT ssize_t OWN(__recv_chk)(int socket, void *buffer, size_t size, size_t room, int flags) {
    FILLS(buffer, size);
    return __recv_chk(socket, buffer, size, room, flags);
}

HLS_EXPORT ssize_t OWN(recvfrom)(int socket, void *buffer, size_t size, int flags,
                                 __SOCKADDR_ARG sender, socklen_t *length) {
    FILLS(buffer, size);
    return recvfrom(socket, buffer, size, flags, sender, length);
}

HLS_EXPORT ssize_t OWN(__recvfrom_chk)(int socket, void *buffer, size_t size, size_t room,
                                       int flags, __SOCKADDR_ARG sender, socklen_t *length) {
    FILLS(buffer, size);
    return __recvfrom_chk(socket, buffer, size, room, flags, sender, length);
}

HLS_EXPORT ssize_t OWN(recvmsg)(int socket, struct msghdr *message, int flags) {
    FILLS_PARTS(message->msg_iov, (int)message->msg_iovlen);
    return recvmsg(socket, message, flags);
}

HLS_EXPORT ssize_t OWN(getrandom)(void *buffer, size_t size, unsigned flags) {
    FILLS(buffer, size);
    return getrandom(buffer, size, flags);
}

HLS_EXPORT int OWN(getentropy)(void *buffer, size_t size) {
    FILLS(buffer, size);
    return getentropy(buffer, size);
}
