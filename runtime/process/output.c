// SPDX-License-Identifier: LGPL-3.0-or-later
// Merges the ranks' output line by line. The rank that completes a line writes it itself, so lines
// appear in the order of the program's own synchronisation and a crash loses none of them.
#include "runtime/clock.h"
#include "runtime/process/process.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 1 << 20
};

struct line {
    char *text;
    size_t size;
    size_t capacity;
};

static bool tagged;
static struct line (*unfinished)[2];

// A pipe interleaves long writes, so one lock covers them all. It checks for errors so that a
// signal handler which interrupts its holder can tell.
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

void hls_output_tag_lines(void) {
    tagged = true;
}

static bool write_fully(int descriptor, struct iovec *parts, int count) {
    while (count > 0) {
        ssize_t written = writev(descriptor, parts, count);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return false;
        for (; count > 0 && written >= (ssize_t)parts->iov_len; parts++, count--)
            written -= (ssize_t)parts->iov_len;
        if (count > 0 && written > 0)
            *parts = (struct iovec){(char *)parts->iov_base + written, parts->iov_len - written};
    }
    return true;
}

// Writes the unfinished line and then `text`.
static bool emit(int index, int descriptor, const char *text, size_t size) {
    struct line *line = &unfinished[index][descriptor - 1];
    char tag[32];
    size_t tag_size = 0;
    if (tagged)
        tag_size = snprintf(tag, sizeof tag, "[1,%d]<%s>:", hls_rank_of(index),
                            descriptor == STDOUT_FILENO ? "stdout" : "stderr");
    struct iovec parts[] = {{tag, tag_size}, {line->text, line->size}, {(char *)text, size}};
    line->size = 0;
    return write_fully(descriptor, parts, 3);
}

static bool merge(int index, int descriptor, const char *text, size_t size) {
    const char *end;
    while ((end = tagged ? memchr(text, '\n', size) : memrchr(text, '\n', size))) {
        size_t length = end + 1 - text;
        if (!emit(index, descriptor, text, length))
            return false;
        text += length;
        size -= length;
    }
    if (size == 0)
        return true;
    struct line *line = &unfinished[index][descriptor - 1];
    if (line->size + size > LONGEST_LINE)
        return emit(index, descriptor, text, size);
    if (line->size + size > line->capacity) {
        line->capacity = 2 * (line->size + size);
        line->text = hls_resize(line->text, line->capacity, 1);
    }
    memcpy(line->text + line->size, text, size);
    line->size += size;
    return true;
}

ssize_t hls_output_write(int index, int descriptor, const char *text, size_t size) {
    if ((hls_job->size == 1 && !tagged) || pthread_mutex_lock(&lock) == EDEADLK)
        return write(descriptor, text, size);
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (!unfinished)
        unfinished = hls_allocate(hls_job->node_size, sizeof *unfinished);
    bool written = merge(index, descriptor, text, size);
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(cancellation, NULL);
    return written ? (ssize_t)size : -1;
}

void hls_output_flush(int index) {
    if (pthread_mutex_lock(&lock) == EDEADLK)
        return;
    for (int descriptor = STDOUT_FILENO; unfinished && descriptor <= STDERR_FILENO; descriptor++)
        if (unfinished[index][descriptor - 1].size > 0)
            emit(index, descriptor, "", 0);
    pthread_mutex_unlock(&lock);
}

// A rank's last words before it aborts often lack a newline. Whoever holds the lock may be stuck.
static void finish_all_lines(void) {
    int64_t limit = hls_nanoseconds(CLOCK_REALTIME) + HLS_SECOND;
    if (pthread_mutex_timedlock(&lock, &HLS_TIMESPEC(limit)) != 0)
        return;
    for (int index = 0; unfinished && index < hls_job->node_size; index++)
        for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
            if (unfinished[index][descriptor - 1].size > 0)
                emit(index, descriptor, "\n", 1);
}

static void unlock_in_child(void) {
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    unfinished = NULL;
}

__attribute__((constructor)) static void prepare(void) {
    hls_finish_output = finish_all_lines;
    pthread_atfork(NULL, NULL, unlock_in_child);
}
