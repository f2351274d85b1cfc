// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/descriptors/descriptors.h"

#include "runtime/descriptors/clerks.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/signals.h"

#include <dirent.h>
#include <errno.h>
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

// While the clerks change all tables, these hold descriptors that are not marked as common. So no
// table may be copied meanwhile, and no rank may close what it takes for its own.
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Atomic bool *common;
static _Atomic unsigned end_of_common; // None is common from here on.
static _Atomic bool has_clerks;

// What the holder of the lock puts off: a signal handler may close a descriptor too.
struct turn {
    sigset_t mask;
    int cancellation;
};

static struct turn begin_turn(int (*take)(pthread_rwlock_t *)) {
    struct turn turn = {0};
    if (has_clerks) {
        turn.mask = hls_block_signals();
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &turn.cancellation);
        take(&lock);
    }
    return turn;
}

static void end_turn(const struct turn *turn) {
    if (has_clerks) {
        pthread_rwlock_unlock(&lock);
        pthread_setcancelstate(turn->cancellation, NULL);
        hls_restore_signals(&turn->mask);
    }
}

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

static bool is_common(int descriptor) {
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
    if (!is_common(descriptor))
        return close(descriptor);
    errno = EBADF;
    return -1;
}

int hls_close_descriptor(int descriptor) {
    struct turn turn = begin_turn(pthread_rwlock_rdlock);
    int result = close_unless_common(descriptor);
    end_turn(&turn);
    return result;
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

static void close_one_by_one(unsigned first, unsigned last) {
    unsigned lowest = first;
    while (lowest < last && is_common((int)lowest))
        lowest++;
    close_unless_common((int)lowest); // A full table would have no room for the listing.
    visit_open(first, last, close_unless_common);
}

void hls_close_descriptors(unsigned first, unsigned last) {
    struct turn turn = begin_turn(pthread_rwlock_rdlock);
    if (!close_between_common(first, last))
        close_one_by_one(first, last);
    end_turn(&turn);
}

// Each table has a connection to every other node.
static void raise_limit(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void forget_clerks(void) {
    has_clerks = false;
}

void hls_descriptors_start(bool will_grow) {
    pthread_rwlock_wrlock(&lock);
    common = hls_allocate(MOST_COMMON, sizeof *common);
    has_clerks = will_grow;
    if (has_clerks) {
        raise_limit();
        hls_clerks_start();
        hls_hire_clerk();
        pthread_atfork(NULL, NULL, forget_clerks);
    }
    visit_open(STDERR_FILENO + 1, INT_MAX, mark_common);
    pthread_rwlock_unlock(&lock);
}

// Containers forbid unshare, but not the newer call that does the same when it closes nothing.
void hls_take_own_descriptors(void) {
    if (hls_job->size == 1)
        return;
    struct turn turn = begin_turn(pthread_rwlock_wrlock);
    if (unshare(CLONE_FILES) != 0 && syscall(SYS_close_range, ~0U, ~0U, CLOSE_RANGE_UNSHARE) != 0)
        hls_stop(EXIT_FAILURE,
                 "this system forbids unshare(CLONE_FILES) and close_range, so ranks would close "
                 "each other's files; allow one of them, or give --processes");
    if (has_clerks)
        hls_hire_clerk();
    end_turn(&turn);
}

int hls_make_common(int descriptor) {
    if (!has_clerks)
        return descriptor;
    struct turn turn = begin_turn(pthread_rwlock_wrlock);
    descriptor = mark_common(hls_clerks_file(descriptor));
    end_turn(&turn);
    return descriptor;
}

bool hls_close_common(int descriptor) {
    if (!is_common(descriptor) || !has_clerks)
        return false;
    struct turn turn = begin_turn(pthread_rwlock_wrlock);
    common[descriptor] = false;
    hls_clerks_close(descriptor);
    end_turn(&turn);
    return true;
}
