// SPDX-License-Identifier: LGPL-3.0-or-later
// As input.c, for the calls that ask the kernel about files.
#include "runtime/check/input.h"
#include "runtime/libc/state.h"

#include <sys/stat.h>

HLS_EXPORT int OWN(stat)(const char *path, struct stat *status) {
    FILLS(status, sizeof *status);
    return stat(path, status);
}
ALIAS(stat64, stat);

HLS_EXPORT int OWN(lstat)(const char *path, struct stat *status) {
    FILLS(status, sizeof *status);
    return lstat(path, status);
}
ALIAS(lstat64, lstat);

// What those two are in a program that was built with a glibc before 2.33.
HLS_EXPORT int OWN(__xstat)(int version, const char *path, struct stat *status) {
    (void)version;
    return OWN(stat)(path, status);
}
ALIAS(__xstat64, __xstat);

HLS_EXPORT int OWN(__lxstat)(int version, const char *path, struct stat *status) {
    (void)version;
    return OWN(lstat)(path, status);
}
ALIAS(__lxstat64, __lxstat);
