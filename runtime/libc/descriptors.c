// SPDX-License-Identifier: LGPL-3.0-or-later
// Descriptors 0 to 2 are the rank's own: each stands for one of the process, at first the job's.
// All higher ones are the process's, and differ between ranks because each opens its own.
#include "runtime/libc/input.h"
#include "runtime/libc/state.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    STANDARD_COUNT = 3,
    CLOSED = -1
};

static _Atomic int real[STANDARD_COUNT] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
static bool owned[STANDARD_COUNT];

static bool is_standard(int descriptor) {
    return (unsigned)descriptor < STANDARD_COUNT && !rank.is_forked;
}

int real_descriptor(int descriptor) {
    return is_standard(descriptor) ? real[descriptor] : descriptor;
}

// Whether it leads to the job's output, where the ranks' lines are merged.
static bool is_merged(int descriptor) {
    return is_standard(descriptor) &&
           (real[descriptor] == STDOUT_FILENO || real[descriptor] == STDERR_FILENO);
}

void start_descriptors(void) {
    if (hls_rank_of(rank.index) != 0)
        real[STDIN_FILENO] = hls_empty_input();
}

static int redirect(int standard, int target, bool owns) {
    int previous = atomic_exchange(&real[standard], target);
    if (owned[standard])
        close(previous);
    owned[standard] = owns;
    return standard;
}

// The order matters: 1 and 2 may stand for each other's.
void adopt_descriptors(void) {
    int targets[STANDARD_COUNT];
    for (int i = 0; i < STANDARD_COUNT; i++)
        targets[i] = fcntl(real[i], F_DUPFD, STANDARD_COUNT);
    for (int i = 0; i < STANDARD_COUNT; i++) {
        if (dup2(targets[i], i) < 0)
            close(i);
        close(targets[i]);
    }
}

void add_descriptor_actions(posix_spawn_file_actions_t *actions) {
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < STANDARD_COUNT; i++)
            if (real_descriptor(i) != i && is_standard(real[i]) == (pass == 0))
                posix_spawn_file_actions_adddup2(actions, real[i], i);
}

int OWN(dup2)(int from, int to) {
    if (!is_standard(to))
        return dup2(real_descriptor(from), to);
    if (is_merged(from))
        return redirect(to, real[from], false);
    int copy = fcntl(real_descriptor(from), F_DUPFD_CLOEXEC, STANDARD_COUNT);
    return copy < 0 ? -1 : redirect(to, copy, true);
}

HLS_EXPORT int OWN(dup3)(int from, int to, int flags) {
    if (!is_standard(to))
        return dup3(real_descriptor(from), to, flags);
    return from == to ? fail_with(EINVAL) : OWN(dup2)(from, to);
}

// A new descriptor gets the lowest free number, and programs redirect their output that way.
static int renumber(int descriptor, int lowest) {
    for (int i = lowest; descriptor >= 0 && is_standard(i); i++)
        if (real[i] == CLOSED)
            return redirect(i, descriptor, true);
    return descriptor;
}

HLS_EXPORT int OWN(dup)(int descriptor) {
    return renumber(dup(real_descriptor(descriptor)), STDIN_FILENO);
}

HLS_EXPORT int OWN(open)(const char *path, int flags, mode_t mode) {
    int descriptor = open(path, flags, mode);
    int access = flags & O_ACCMODE;
    // Any other file may be mapped or read at an offset, which only a real descriptor allows.
    return access == O_WRONLY ? renumber(descriptor, STDOUT_FILENO) : descriptor;
}
ALIAS(open64, open);

HLS_EXPORT int OWN(creat)(const char *path, mode_t mode) {
    return OWN(open)(path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}
ALIAS(creat64, creat);

int OWN(close)(int descriptor) {
    release_locks_on(real_descriptor(descriptor));
    if (!is_standard(descriptor))
        return close(descriptor);
    if (real[descriptor] == CLOSED)
        return fail_with(EBADF);
    redirect(descriptor, CLOSED, false);
    return 0;
}

ssize_t OWN(write)(int descriptor, const void *buffer, size_t size) {
    if (is_merged(descriptor))
        return hls_output_write(rank.index, real[descriptor], buffer, size);
    return write(real_descriptor(descriptor), buffer, size);
}

HLS_EXPORT ssize_t OWN(writev)(int descriptor, const struct iovec *parts, int count) {
    if (!is_merged(descriptor))
        return writev(real_descriptor(descriptor), parts, count);
    ssize_t total = 0;
    for (int i = 0; i < count; i++) {
        if (OWN(write)(descriptor, parts[i].iov_base, parts[i].iov_len) < 0)
            return -1;
        total += (ssize_t)parts[i].iov_len;
    }
    return total;
}

ssize_t OWN(read)(int descriptor, void *buffer, size_t size) {
    if (descriptor == STDIN_FILENO && real[descriptor] == STDIN_FILENO && isatty(descriptor))
        hls_output_flush(rank.index); // A prompt is no whole line.
    FILLS(buffer, size);
    return read(real_descriptor(descriptor), buffer, size);
}

// Even if the job's output is a file, a rank must neither seek in it nor cut it short.
HLS_EXPORT int OWN(fstat)(int descriptor, struct stat *status) {
    int result = fstat(real_descriptor(descriptor), status);
    if (result == 0 && is_merged(descriptor) && S_ISREG(status->st_mode)) {
        status->st_mode ^= S_IFREG | S_IFIFO;
        status->st_size = 0;
    }
    return result;
}
ALIAS(fstat64, fstat);

HLS_EXPORT off_t OWN(lseek)(int descriptor, off_t offset, int origin) {
    return is_merged(descriptor) ? fail_with(ESPIPE)
                                 : lseek(real_descriptor(descriptor), offset, origin);
}
ALIAS(lseek64, lseek);

HLS_EXPORT int OWN(ftruncate)(int descriptor, off_t size) {
    return is_merged(descriptor) ? fail_with(EINVAL) : ftruncate(real_descriptor(descriptor), size);
}
ALIAS(ftruncate64, ftruncate);

HLS_EXPORT ssize_t OWN(readv)(int descriptor, const struct iovec *parts, int count) {
    FILLS_PARTS(parts, count);
    return readv(real_descriptor(descriptor), parts, count);
}

HLS_EXPORT int OWN(isatty)(int descriptor) {
    return isatty(real_descriptor(descriptor));
}

HLS_EXPORT int OWN(fsync)(int descriptor) {
    return fsync(real_descriptor(descriptor));
}

HLS_EXPORT int OWN(fcntl)(int descriptor, int command, void *argument) {
    if (command == F_GETLK || command == F_SETLK || command == F_SETLKW)
        return lock_record(real_descriptor(descriptor), command, argument);
    return fcntl(real_descriptor(descriptor), command, argument);
}
ALIAS(fcntl64, fcntl);

HLS_EXPORT int OWN(ioctl)(int descriptor, unsigned long request, void *argument) {
    return ioctl(real_descriptor(descriptor), request, argument);
}
