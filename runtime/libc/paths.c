// SPDX-License-Identifier: LGPL-3.0-or-later
// /dev/stdout, /dev/fd and /proc/self lead to the descriptors and the directory of the job. The
// rank's are under /proc/thread-self.
#include "runtime/check/input.h"
#include "runtime/libc/state.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_FOLDER "/proc/thread-self/"

static const struct {
    char jobs[20];
    char ranks[8];
} names[] = {
    {"/dev/stdin", "fd/0"},  {"/dev/stdout", "fd/1"},         {"/dev/stderr", "fd/2"},
    {"/dev/fd", "fd"},       {"/proc/self/fdinfo", "fdinfo"}, {"/proc/self/cwd", "cwd"},
    {"/proc/self/fd", "fd"},
};

const char *own_path(const char *path, char room[PATH_MAX]) {
    for (size_t i = 0; path && *path == '/' && i < sizeof names / sizeof *names; i++) {
        size_t length = strlen(names[i].jobs);
        if (strncmp(path, names[i].jobs, length) == 0 && strchr("/", path[length]) &&
            snprintf(room, PATH_MAX, OWN_FOLDER "%s%s", names[i].ranks, path + length) < PATH_MAX)
            return room;
    }
    return path;
}

int jobs_stream_named(const char *path) {
    size_t length = strlen(OWN_FOLDER "fd/");
    if (!path || strncmp(path, OWN_FOLDER "fd/", length) != 0)
        return -1;
    char *end;
    int descriptor = (int)strtol(path + length, &end, 10);
    bool is_number = end > path + length && !*end;
    return is_number && (descriptor == STDIN_FILENO || merged_output(descriptor)) ? descriptor : -1;
}

HLS_EXPORT int OWN(openat)(int folder, const char *path, int flags, mode_t mode) {
    char room[PATH_MAX];
    path = own_path(path, room);
    int named = jobs_stream_named(path);
    return named >= 0 ? OWN(dup)(named) : openat(folder, path, flags, mode);
}
ALIAS(__openat_2, openat);
ALIAS(__openat64_2, openat);
ALIAS(openat64, openat);

HLS_EXPORT int OWN(open)(const char *path, int flags, mode_t mode) {
    char room[PATH_MAX];
    path = own_path(path, room);
    int named = jobs_stream_named(path);
    return named >= 0 ? OWN(dup)(named) : open(path, flags, mode);
}
ALIAS(__open_2, open);
ALIAS(__open64_2, open);
ALIAS(open64, open);

HLS_EXPORT int OWN(creat)(const char *path, mode_t mode) {
    return OWN(open)(path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}
ALIAS(creat64, creat);

HLS_EXPORT DIR *OWN(opendir)(const char *path) {
    char room[PATH_MAX];
    return opendir(own_path(path, room));
}

HLS_EXPORT ssize_t OWN(readlink)(const char *path, char *target, size_t size) {
    FILLS(target, size);
    char room[PATH_MAX];
    return readlink(own_path(path, room), target, size);
}

HLS_EXPORT ssize_t OWN(__readlink_chk)(const char *path, char *target, size_t size, size_t most) {
    extern typeof(OWN(__readlink_chk)) __readlink_chk;
    FILLS(target, size);
    char room[PATH_MAX];
    return __readlink_chk(own_path(path, room), target, size, most);
}

HLS_EXPORT int OWN(linkat)(int from, const char *path, int to, const char *name, int flags) {
    char room[PATH_MAX];
    return linkat(from, own_path(path, room), to, name, flags);
}

// Not to follow a link, glibc goes through /proc/self/fd.
HLS_EXPORT int OWN(fchmodat)(int folder, const char *path, mode_t mode, int flags) {
    if (flags != AT_SYMLINK_NOFOLLOW)
        return fchmodat(folder, path, mode, flags);
    char target;
    return readlinkat(folder, path, &target, 1) > 0 ? fail_with(EOPNOTSUPP)
                                                    : fchmodat(folder, path, mode, 0);
}

HLS_EXPORT int OWN(lchmod)(const char *path, mode_t mode) {
    return OWN(fchmodat)(AT_FDCWD, path, mode, AT_SYMLINK_NOFOLLOW);
}
