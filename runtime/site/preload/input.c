// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions whose buffers the kernel fills.
#undef _FORTIFY_SOURCE // Its inline functions have these names.

#include "runtime/check/input.h"

#include "runtime/site/preload/next.h"
#include "runtime/site/site.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

ssize_t __readlink_chk(const char *path, char *target, size_t size, size_t room);

// A rank that is apart has no checks, but protects its data too.
__attribute__((always_inline)) static inline int begin_any_input(const struct iovec *parts,
                                                                 int count) {
    for (int i = 0; hls_site_watches_parts && parts && i < count; i++)
        hls_site_note_parts(parts[i].iov_base, parts[i].iov_len);
    return begin_input(parts, count);
}
#define begin_input begin_any_input

#define DEFINE(type, name, parameters, arguments, filling) \
    HLS_EXPORT type(name) parameters {                     \
        filling;                                           \
        return NEXT(name) arguments;                       \
    }
#define ALIAS(name, target) HLS_EXPORT extern typeof(target) name __attribute__((alias(#target)))

HLS_INPUT_FUNCTIONS(DEFINE)
HLS_INPUT_ALIASES(ALIAS);
DEFINE(ssize_t, read, (int descriptor, void *buffer, size_t size), (descriptor, buffer, size),
       FILLS(buffer, size))
DEFINE(ssize_t, __read_chk, (int descriptor, void *buffer, size_t size, size_t room),
       (descriptor, buffer, size, room), FILLS(buffer, size))
DEFINE(ssize_t, readlink, (const char *path, char *target, size_t size), (path, target, size),
       FILLS(target, size))
DEFINE(ssize_t, __readlink_chk, (const char *path, char *target, size_t size, size_t room),
       (path, target, size, room), FILLS(target, size))
DEFINE(int, getrusage, (__rusage_who_t who, struct rusage *usage), (who, usage),
       FILLS(usage, sizeof *usage))

// Before 2.33, glibc has these only under the second name, with a version.
#define DEFINE_STAT(name, older_name, bits, first, ...)                        \
    HLS_EXPORT int(name)(first, struct stat##bits * status) {                  \
        FILLS(status, sizeof *status);                                         \
        return fstatat##bits(__VA_ARGS__);                                     \
    }                                                                          \
    HLS_EXPORT int older_name(int version, first, struct stat##bits *status) { \
        (void)version;                                                         \
        FILLS(status, sizeof *status);                                         \
        return fstatat##bits(__VA_ARGS__);                                     \
    }
#define DEFINE_STATS(bits)                                                                     \
    DEFINE_STAT(stat##bits, __xstat##bits, bits, const char *path, AT_FDCWD, path, status, 0)  \
    DEFINE_STAT(lstat##bits, __lxstat##bits, bits, const char *path, AT_FDCWD, path, status,   \
                AT_SYMLINK_NOFOLLOW)                                                           \
    DEFINE_STAT(fstat##bits, __fxstat##bits, bits, int file, file < 0 ? -1 : file, "", status, \
                AT_EMPTY_PATH)

DEFINE_STATS()
DEFINE_STATS(64)
