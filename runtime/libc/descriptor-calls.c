// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that programs make on descriptors 0 to 2, passed on to what those stand for.
#include "runtime/libc/input.h"
#include "runtime/libc/state.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

ssize_t OWN(write)(int descriptor, const void *buffer, size_t size) {
    if (merged_output(descriptor))
        return hls_output_write(rank.index, merged_output(descriptor), buffer, size);
    return write(real_descriptor(descriptor), buffer, size);
}

HLS_EXPORT ssize_t OWN(writev)(int descriptor, const struct iovec *parts, int count) {
    if (!merged_output(descriptor))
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
    if (descriptor == STDIN_FILENO && real_descriptor(descriptor) == STDIN_FILENO &&
        isatty(descriptor))
        hls_output_flush(rank.index); // A prompt is no whole line.
    FILLS(buffer, size);
    return read(real_descriptor(descriptor), buffer, size);
}

// Even if the job's output is a file, a rank must neither seek in it nor cut it short.
HLS_EXPORT int OWN(fstat)(int descriptor, struct stat *status) {
    int result = fstat(real_descriptor(descriptor), status);
    if (result == 0 && merged_output(descriptor) && S_ISREG(status->st_mode)) {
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
    return merged_output(descriptor) ? fail_with(ESPIPE)
                                     : lseek(real_descriptor(descriptor), offset, origin);
}
ALIAS(lseek64, lseek);

HLS_EXPORT int OWN(ftruncate)(int descriptor, off_t size) {
    return merged_output(descriptor) ? fail_with(EINVAL)
                                     : ftruncate(real_descriptor(descriptor), size);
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
        return lock_file(real_descriptor(descriptor), command, argument);
    return fcntl(real_descriptor(descriptor), command, argument);
}
ALIAS(fcntl64, fcntl);

HLS_EXPORT int OWN(ioctl)(int descriptor, unsigned long request, void *argument) {
    return ioctl(real_descriptor(descriptor), request, argument);
}

HLS_EXPORT int OWN(poll)(struct pollfd *entries, nfds_t count, int milliseconds) {
    nfds_t input = 0;
    while (input < count && entries[input].fd != STDIN_FILENO)
        input++;
    if (input < count)
        entries[input].fd = real_descriptor(STDIN_FILENO);
    int result = poll(entries, count, milliseconds);
    if (input < count)
        entries[input].fd = STDIN_FILENO;
    return result;
}

HLS_EXPORT int OWN(__poll_chk)(struct pollfd *entries, nfds_t count, int milliseconds,
                               size_t room) {
    extern typeof(OWN(__poll_chk)) __poll_chk;
    return count <= room / sizeof *entries ? OWN(poll)(entries, count, milliseconds)
                                           : __poll_chk(entries, count, milliseconds, room);
}
