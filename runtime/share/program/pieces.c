// SPDX-License-Identifier: LGPL-3.0-or-later
// A thread cannot be stopped inside a system call that copies from a file or another process. One
// such call could fill a whole table before any of it is merged, so long ones are made in pieces.
#undef _FORTIFY_SOURCE // Its inline functions have these names.

#include "runtime/share/program/pieces.h"

#include "runtime/export.h"
#include "runtime/share/kernel.h"
#include "runtime/share/program/gate.h"
#include "runtime/share/program/lead.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

enum {
    PIECE = 2 << 20,
    LONG_COPY = 2 * PIECE,
};

// A copy over pages that the process already has cannot make it grow.
static void pace_piece(const void *piece) {
    unsigned char is_there = 0;
    kernel(SYS_mincore, (uintptr_t)piece & -PAGE, 1, &is_there);
    if (!(is_there & 1))
        wait_for_helper();
}

// Direct I/O stops the sharing anyway, and has rules for the length.
static bool is_long_file(int file, struct stat *status) {
    *status = (struct stat){0};
    return kernel(SYS_fstat, file, status) == 0 && S_ISREG(status->st_mode) &&
           status->st_size >= LONG_COPY && !(kernel(SYS_fcntl, file, F_GETFL) & O_DIRECT);
}

static bool is_unchanged(int file, const struct stat *before) {
    struct stat after;
    return is_long_file(file, &after) && after.st_size == before->st_size &&
           memcmp(&after.st_ctim, &before->st_ctim, sizeof after.st_ctim) == 0;
}

// Some file systems let no write come into the middle of a read, so then it is done again, whole.
static ssize_t read_pieces(int file, char *buffer, size_t size, off_t offset,
                           const struct stat *status) {
    size_t done = 0;
    for (ssize_t got = PIECE; got == PIECE && done < size; done += got) {
        pace_piece(buffer + done + MIN(size - done, PIECE) / 2);
        got = NEXT(pread)(file, buffer + done, MIN(size - done, PIECE), offset + (off_t)done);
        if (got < 0)
            return done > 0 ? (ssize_t)done : got;
    }
    return is_unchanged(file, status) ? (ssize_t)done : NEXT(pread)(file, buffer, size, offset);
}

static bool is_long(size_t size) {
    return __builtin_expect(size >= LONG_COPY, false) && size <= PTRDIFF_MAX && helper_id;
}

HLS_EXPORT ssize_t pread(int file, void *buffer, size_t size, off_t offset) {
    struct stat status;
    if (!is_long(size) || !is_long_file(file, &status))
        return NEXT(pread)(file, buffer, size, offset);
    return read_pieces(file, buffer, MIN(size, LARGEST_TRANSFER), offset, &status);
}

HLS_EXPORT extern typeof(pread) pread64 __attribute__((alias("pread")));

// Takes up to `size` bytes of the file at once, as read does, so that others who share its offset
// get the ones after. Returns where they start, or -1.
static off_t take_range(int file, size_t *size, const struct stat *status) {
    int before = errno;
    off_t start = lseek(file, 0, SEEK_CUR);
    off_t length = MIN((off_t)MIN(*size, LARGEST_TRANSFER), status->st_size - start);
    off_t end = start >= 0 && length >= LONG_COPY ? lseek(file, length, SEEK_CUR) : -1;
    errno = before;
    if (end < 0)
        return -1;
    *size = length;
    return end - length;
}

HLS_EXPORT ssize_t read(int file, void *buffer, size_t size) {
    struct stat status;
    off_t start =
        is_long(size) && is_long_file(file, &status) ? take_range(file, &size, &status) : -1;
    if (start < 0)
        return NEXT(read)(file, buffer, size);
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    ssize_t done = read_pieces(file, buffer, size, start, &status);
    if (done < (ssize_t)size)
        lseek(file, MAX(done, 0) - (off_t)size, SEEK_CUR);
    pthread_setcancelstate(state, NULL);
    return done;
}

HLS_EXPORT size_t fread(void *buffer, size_t item_size, size_t count, FILE *stream) {
    size_t size, done = 0;
    struct stat status;
    if (__builtin_mul_overflow(item_size, count, &size) || !is_long(size) ||
        !is_long_file(stream->_fileno, &status))
        return NEXT(fread)(buffer, item_size, count, stream);
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    flockfile(stream);
    for (size_t got = PIECE; got == PIECE && done < size; done += got) {
        char *piece = (char *)buffer + done;
        pace_piece(piece + MIN(size - done, PIECE) / 2);
        got = NEXT(fread)(piece, 1, MIN(size - done, PIECE), stream);
    }
    funlockfile(stream);
    pthread_setcancelstate(state, NULL);
    return done / item_size;
}

// What _FORTIFY_SOURCE makes of those.
static size_t checked(size_t size, size_t room) {
    extern _Noreturn void __chk_fail(void);
    if (size > room)
        __chk_fail();
    return size;
}

HLS_EXPORT ssize_t __read_chk(int file, void *buffer, size_t size, size_t room) {
    return read(file, buffer, checked(size, room));
}

HLS_EXPORT ssize_t __pread_chk(int file, void *buffer, size_t size, off_t offset, size_t room) {
    return pread(file, buffer, checked(size, room), offset);
}

HLS_EXPORT extern typeof(__pread_chk) __pread64_chk __attribute__((alias("__pread_chk")));

HLS_EXPORT size_t __fread_chk(void *buffer, size_t room, size_t item_size, size_t count,
                              FILE *stream) {
    return fread(buffer, item_size, checked(count, item_size ? room / item_size : count), stream);
}

static long copy_whole(struct call call) {
    return call.number == SYS_process_vm_writev ? write_through_gate(call) : pass_on(call);
}

// MPI libraries give one part on each side for a large message.
long copy_with_peer(struct call call) {
    const struct iovec *local = (void *)call.arguments[1], *remote = (void *)call.arguments[3];
    if (call.arguments[2] != 1 || call.arguments[4] != 1 || !local || !remote ||
        !is_long(local->iov_len) || local->iov_len != remote->iov_len)
        return copy_whole(call);
    long size = (long)MIN(local->iov_len, LARGEST_TRANSFER), done = 0;
    for (long got = PIECE; got == PIECE && done < size; done += got) {
        size_t length = MIN(size - done, PIECE);
        struct iovec here = {(char *)local->iov_base + done, length};
        struct iovec there = {(char *)remote->iov_base + done, length};
        call.arguments[1] = (long)&here;
        call.arguments[3] = (long)&there;
        if (call.number == SYS_process_vm_readv)
            pace_piece((char *)here.iov_base + length / 2);
        got = copy_whole(call);
        if (got < 0)
            return done > 0 ? done : got;
    }
    return done;
}
