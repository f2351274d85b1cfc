// SPDX-License-Identifier: LGPL-3.0-or-later
// The kernel keeps the rank's descriptors apart. What is left is to spare the common ones, and to
// merge what goes to the job's output.
#include "runtime/descriptors/descriptors.h"

#include "runtime/check/input.h"
#include "runtime/libc/state.h"

#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    MOST_WATCHED = 1024
};

static _Atomic(unsigned char) roles[MOST_WATCHED];

enum role role_of(int descriptor) {
    return (unsigned)descriptor < MOST_WATCHED && !rank.is_forked ? roles[descriptor] : NO_ROLE;
}

void set_role(int descriptor, enum role role) {
    if ((unsigned)descriptor < MOST_WATCHED)
        roles[descriptor] = role;
}

// Asking the kernel where a descriptor leads is only worth it for 1, 2 and their duplicates.
int merged_output(int descriptor) {
    bool may_be = descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO ||
                  role_of(descriptor) == DUPLICATES_OUTPUT;
    return may_be && !rank.is_forked ? hls_output_behind(descriptor) : 0;
}

int OWN(dup)(int descriptor) {
    int copy = dup(descriptor);
    if (copy >= 0)
        set_role(copy, merged_output(descriptor) ? DUPLICATES_OUTPUT : role_of(descriptor));
    return copy;
}

int OWN(close)(int descriptor) {
    set_role(descriptor, NO_ROLE);
    return rank.is_forked ? close(descriptor) : hls_close_descriptor(descriptor);
}

static void close_all(unsigned first, unsigned last) {
    for (unsigned descriptor = first; descriptor <= last && descriptor < MOST_WATCHED; descriptor++)
        roles[descriptor] = NO_ROLE;
    hls_close_descriptors(first, last);
}

HLS_EXPORT int OWN(close_range)(unsigned first, unsigned last, int flags) {
    if (rank.is_forked || first > last || flags & ~CLOSE_RANGE_UNSHARE)
        return (int)syscall(SYS_close_range, first, last, flags);
    close_all(first, last);
    return 0;
}

HLS_EXPORT void OWN(closefrom)(int first) {
    close_all(first < 0 ? 0 : first, ~0U);
}

ssize_t OWN(write)(int descriptor, const void *buffer, size_t size) {
    int output = merged_output(descriptor);
    return output ? hls_output_write(rank.index, output, descriptor, buffer, size)
                  : write(descriptor, buffer, size);
}

HLS_EXPORT ssize_t OWN(writev)(int descriptor, const struct iovec *parts, int count) {
    if (!merged_output(descriptor))
        return writev(descriptor, parts, count);
    ssize_t total = 0;
    for (int i = 0; i < count; i++) {
        if (OWN(write)(descriptor, parts[i].iov_base, parts[i].iov_len) < 0)
            return -1;
        total += (ssize_t)parts[i].iov_len;
    }
    return total;
}

// Even if the job's output is a file, a rank must neither seek in it nor cut it short.
HLS_EXPORT int OWN(fstat)(int descriptor, struct stat *status) {
    FILLS(status, sizeof *status);
    int result = fstat(descriptor, status);
    if (result == 0 && S_ISREG(status->st_mode) && merged_output(descriptor)) {
        status->st_mode ^= S_IFREG | S_IFIFO;
        status->st_size = 0;
    }
    return result;
}
ALIAS(fstat64, fstat);

// What fstat is in a program that was built with a glibc before 2.33. Its versions are alike.
HLS_EXPORT int OWN(__fxstat)(int version, int descriptor, struct stat *status) {
    (void)version;
    return OWN(fstat)(descriptor, status);
}
ALIAS(__fxstat64, __fxstat);

HLS_EXPORT off_t OWN(lseek)(int descriptor, off_t offset, int origin) {
    return merged_output(descriptor) ? fail_with(ESPIPE) : lseek(descriptor, offset, origin);
}
ALIAS(lseek64, lseek);

HLS_EXPORT int OWN(ftruncate)(int descriptor, off_t size) {
    return merged_output(descriptor) ? fail_with(EINVAL) : ftruncate(descriptor, size);
}
ALIAS(ftruncate64, ftruncate);

// glibc would take another rank's lock for the caller's, since it has the same process ID.
HLS_EXPORT int OWN(lockf)(int descriptor, int command, off_t size) {
    if (command != F_TEST)
        return lockf(descriptor, command, size);
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_CUR, .l_len = size};
    if (fcntl(descriptor, F_GETLK, &lock) != 0)
        return -1;
    return lock.l_type == F_UNLCK ? 0 : fail_with(EACCES);
}
ALIAS(lockf64, lockf);
