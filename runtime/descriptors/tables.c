// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/descriptors/descriptors.h"

#include "runtime/descriptors/clerks.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    MOST_COMMON = 1 << 20
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // No table is copied while all change.
static _Atomic bool *common;
static _Atomic unsigned end_of_common; // None is common from here on.
static bool has_clerks;

// It does without malloc.
static void visit_open(unsigned first, unsigned last, int (*visit)(int descriptor)) {
    int folder = open("/proc/thread-self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[1024];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (const struct dirent64 *entry = (void *)entries; (char *)entry < entries + size;
             entry = (void *)((char *)entry + entry->d_reclen)) {
            long descriptor = strtol(entry->d_name, NULL, 10);
            if (*entry->d_name != '.' && descriptor != folder && descriptor >= first &&
                descriptor <= last)
                visit((int)descriptor);
        }
    }
    close(folder);
}

bool hls_is_common(int descriptor) {
    return common && (unsigned)descriptor < MOST_COMMON && common[descriptor];
}

static int mark_common(int descriptor) {
    if ((unsigned)descriptor < MOST_COMMON) {
        end_of_common = MAX(end_of_common, descriptor + 1U);
        common[descriptor] = true;
    }
    return descriptor;
}

static int close_unless_common(int descriptor) {
    return hls_is_common(descriptor) ? 0 : close(descriptor);
}

// Returns false where close_range is forbidden, or missing as before Linux 5.9.
static bool close_between_common(unsigned first, unsigned last) {
    for (unsigned next = first; next <= last && next < end_of_common; next++) {
        if (!common[next])
            continue;
        if (first < next && syscall(SYS_close_range, first, next - 1, 0) != 0)
            return false;
        first = next + 1;
    }
    return first > last || syscall(SYS_close_range, first, last, 0) == 0;
}

void hls_close_descriptors(unsigned first, unsigned last) {
    if (close_between_common(first, last))
        return;
    unsigned lowest = first;
    while (lowest < last && hls_is_common((int)lowest))
        lowest++;
    close_unless_common((int)lowest); // A full table would have no room for the listing.
    visit_open(first, last, close_unless_common);
}

// Each table has a connection to every other node.
static void raise_limit(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

void hls_descriptors_start(bool will_grow) {
    pthread_mutex_lock(&lock);
    common = hls_allocate(MOST_COMMON, sizeof *common);
    has_clerks = will_grow;
    if (has_clerks) {
        raise_limit();
        hls_clerks_start();
        hls_hire_clerk();
    }
    visit_open(STDERR_FILENO + 1, INT_MAX, mark_common);
    pthread_mutex_unlock(&lock);
}

// Containers forbid unshare, but not the newer call that does the same when it closes nothing.
void hls_take_own_descriptors(void) {
    if (hls_job->size == 1)
        return;
    if (has_clerks)
        pthread_mutex_lock(&lock);
    if (unshare(CLONE_FILES) != 0 && syscall(SYS_close_range, ~0U, ~0U, CLOSE_RANGE_UNSHARE) != 0)
        hls_stop(EXIT_FAILURE,
                 "this system forbids unshare(CLONE_FILES) and close_range, so ranks would close "
                 "each other's files; allow one of them, or give --processes");
    if (has_clerks) {
        hls_hire_clerk();
        pthread_mutex_unlock(&lock);
    }
}

int hls_make_common(int descriptor) {
    pthread_mutex_lock(&lock);
    if (has_clerks)
        descriptor = mark_common(hls_clerks_file(descriptor));
    pthread_mutex_unlock(&lock);
    return descriptor;
}

bool hls_close_common(int descriptor) {
    if (!hls_is_common(descriptor) || !has_clerks)
        return false;
    pthread_mutex_lock(&lock);
    common[descriptor] = false;
    hls_clerks_close(descriptor);
    pthread_mutex_unlock(&lock);
    return true;
}
