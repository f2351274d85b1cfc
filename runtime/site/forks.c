// SPDX-License-Identifier: LGPL-3.0-or-later
// A child maps the segment privately, but a page follows the file until the child has written it.
// So it must copy them all, which would be wasted on one that is about to call exec. It therefore
// leaves that to a thread, which first waits about as long as the copy would take.
//
// Meanwhile the parent is *held* in fork. No `single` or collective of its instances can begin
// without it, so what other ranks write in that time they might as well have written before.
#include "runtime/site/forks.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/pages/pages.h"
#include "runtime/registry/shared.h"
#include "runtime/signals.h"
#include "runtime/site/segment.h"
#include "runtime/storage/budget.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    COPIED_AT_ONCE = 4 << 20, // So little takes no longer than the fork.
    BYTES_PER_NANOSECOND = 1,
    LEAST_PATIENCE = 50 * HLS_MILLISECOND,
    MOST_PATIENCE = HLS_SECOND,
    // A child may have been stopped, and be waiting for its parent.
    SECONDS_HELD = 10,
    SECONDS_HELD_PER_GIB = 10,
    NAP_MICROSECONDS = 100,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // Guards the next three.
// It maps a file that is locked for as long as any process does. A descriptor would not serve,
// since a child may close them all.
static void *hold;
static int held_file = -1; // Another opening of that file, on which the parent waits.
// In place of those, where descriptors have run out. The child then copies at once, and sets it.
static _Atomic bool *has_copied;

static const struct filled_pages *filled; // NULL except in a child.
static uint64_t
    available_bytes; // Asking opens files, which the thread must not do under the child.

static void make_hold(void) {
    char path[sizeof "/proc/self/fd/2147483647"];
    held_file = memfd_create("hls-fork", MFD_CLOEXEC);
    snprintf(path, sizeof path, "/proc/self/fd/%d", held_file);
    int locked = open(path, O_RDONLY | O_CLOEXEC);
    hold = flock(locked, LOCK_EX) == 0 ? mmap(NULL, 1, PROT_NONE, MAP_SHARED, locked, 0) : NULL;
    hold = hold == MAP_FAILED ? NULL : hold;
    close(locked);
    has_copied =
        hold ? NULL : mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    has_copied = has_copied == MAP_FAILED ? NULL : has_copied;
}

static void drop_hold(void) {
    if (hold)
        munmap(hold, 1);
    hold = NULL;
}

static void prepare(void) {
    pthread_mutex_lock(&lock);
    if (!filled)
        make_hold();
}

static void await_child(void) {
    int saved_errno = errno, file = held_file;
    _Atomic bool *flag = has_copied;
    if (!filled)
        drop_hold();
    pthread_mutex_unlock(&lock);
    if (file >= 0 || flag) {
        int64_t seconds = SECONDS_HELD + SECONDS_HELD_PER_GIB * (int64_t)(bytes_in_segment() >> 30);
        int64_t limit = hls_nanoseconds(CLOCK_MONOTONIC) + seconds * HLS_SECOND;
        while ((flag ? !*flag : flock(file, LOCK_EX | LOCK_NB) != 0) &&
               hls_nanoseconds(CLOCK_MONOTONIC) < limit)
            usleep(NAP_MICROSECONDS);
        close(file);
    }
    if (flag)
        munmap((void *)flag, 1);
    errno = saved_errno;
}

// Returns how many bytes there are to copy. Those of other instances are out of the child's reach.
static size_t visit_pages(bool copies) {
    size_t bytes = 0, page_size = getpagesize();
    for (const struct hls_range *run = filled->runs; run < filled->runs + filled->count; run++) {
        for (char *page = (char *)run->start; hls_range_holds(*run, page); page += page_size) {
            if (hls_is_shared(page) && !hls_is_sharer(page, hls_current_index()))
                continue;
            if (copies)
                hls_touch_pages(page, 1);
            bytes += page_size;
        }
    }
    return bytes;
}

static void copy_pages(void) {
    size_t bytes = visit_pages(false);
    if (bytes > available_bytes)
        hls_stop(EXIT_FAILURE,
                 "a child that rank %d has forked needs a copy of %s of HLS data, and there is no "
                 "memory for it; have it call exec, or use a thread in its place",
                 hls_rank_of(hls_current_index()), hls_size_text(bytes).text);
    visit_pages(true);
    pthread_mutex_lock(&lock);
    drop_hold();
    pthread_mutex_unlock(&lock);
}

static void *copy_later(void *unused) {
    int64_t patience = (int64_t)filled->bytes / BYTES_PER_NANOSECOND;
    nanosleep(&HLS_TIMESPEC(MIN(MAX(patience, LEAST_PATIENCE), MOST_PATIENCE)), NULL);
    copy_pages();
    return unused;
}

static bool start_copier(void) {
    pthread_t thread;
    sigset_t mask = hls_block_signals();
    bool has_started = pthread_create(&thread, NULL, copy_later, NULL) == 0;
    hls_restore_signals(&mask);
    if (has_started)
        pthread_detach(thread);
    return has_started;
}

// A grandchild has the hold if its parent had yet to copy.
static void become_child(void) {
    HLS_OWN_BLOCKS;
    int saved_errno = errno;
    bool is_first = !filled;
    close(held_file);
    held_file = -1;
    filled = filled ?: leave_segment();
    pthread_mutex_unlock(&lock);
    if (is_first || hold) {
        bool is_small = filled->bytes <= COPIED_AT_ONCE;
        available_bytes = is_small ? UINT64_MAX : hls_available_memory();
        if (is_small || !hold || !start_copier())
            copy_pages();
    }
    if (has_copied)
        *has_copied = true;
    has_copied = NULL;
    errno = saved_errno;
}

void watch_forks(void) {
    pthread_atfork(prepare, await_child, become_child);
}
