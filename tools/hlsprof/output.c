// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/output.h"

#include "runtime/job/memory.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void refuse_to_replace(const char *path, bool (*recognises)(FILE *contents), const char *what) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return;
    FILE *file = fopen(path, "re");
    if (!file)
        err(EXIT_FAILURE, "cannot tell whether %s is %s", path, what);
    if (!recognises(file))
        errx(EXIT_FAILURE, "%s is not %s; remove it, or name another file", path, what);
    fclose(file);
}

static bool write_file(const char *path, void (*write)(FILE *file, const void *data),
                       const void *data) {
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    write(file, data);
    bool is_written = !ferror(file);
    return fclose(file) == 0 && is_written;
}

void write_output(const char *path, void (*write)(FILE *file, const void *data), const void *data) {
    struct stat status;
    fflush(stdout);
    // A link, a pipe or a device is written through, not replaced.
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        if (!write_file(path, write, data))
            err(EXIT_FAILURE, "cannot write %s", path);
        return;
    }
    char *temporary = hls_format("%s.%d", path, getpid());
    if (!write_file(temporary, write, data) || rename(temporary, path) != 0) {
        int cause = errno;
        unlink(temporary);
        errx(EXIT_FAILURE, "cannot write %s: %s", path, strerror(cause));
    }
    free(temporary);
}
