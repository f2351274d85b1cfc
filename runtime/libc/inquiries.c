// SPDX-License-Identifier: LGPL-3.0-or-later
// As input.c, for the calls that ask the kernel about files and the machine.
#include "runtime/check/input.h"
#include "runtime/libc/state.h"

#include <sched.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

// What _FORTIFY_SOURCE calls instead.
char *__getcwd_chk(char *path, size_t size, size_t room);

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

HLS_EXPORT char *OWN(getcwd)(char *path, size_t size) {
    FILLS(path, size);
    return getcwd(path, size);
}

HLS_EXPORT char *OWN(__getcwd_chk)(char *path, size_t size, size_t room) {
    FILLS(path, size);
    return __getcwd_chk(path, size, room);
}

HLS_EXPORT int OWN(uname)(struct utsname *names) {
    FILLS(names, sizeof *names);
    return uname(names);
}

HLS_EXPORT int OWN(sysinfo)(struct sysinfo *figures) {
    FILLS(figures, sizeof *figures);
    return sysinfo(figures);
}

HLS_EXPORT int OWN(sched_getaffinity)(pid_t thread, size_t size, cpu_set_t *processors) {
    FILLS(processors, size);
    return sched_getaffinity(thread, size, processors);
}
