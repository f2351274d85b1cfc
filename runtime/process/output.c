// SPDX-License-Identifier: LGPL-3.0-or-later
// Merges the ranks' output line by line. The rank that completes a line writes it itself, so lines
// appear in the order of the program's own synchronisation and a crash loses none of them.
// Pipes to a merging thread would give neither.
#include "runtime/clock.h"
#include "runtime/process/process.h"

#include "runtime/descriptors/descriptors.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 1 << 20,
    LONGEST_WAIT = 500 * HLS_MILLISECOND,
};

struct line {
    char *text;
    size_t size;
    size_t capacity;
    int64_t begun;
};

// The job's output and errors, by their descriptors.
static struct output {
    int common; // A duplicate, for the threads of ranks that may have redirected theirs.
    struct statx file;
    struct line *unfinished;    // By index.
    const struct line *growing; // Its beginning was overdue, and is the last thing written.
} outputs[STDERR_FILENO + 1];

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `output`.
#define FOR_EACH_OUTPUT(output)                                                              \
    for (struct output *output = outputs + STDOUT_FILENO; output <= outputs + STDERR_FILENO; \
         output++)
// NOLINTEND(bugprone-macro-parentheses)

static bool tagged;

// A pipe interleaves long writes, so one lock covers them all. It checks for errors so that a
// signal handler which interrupts its holder can tell.
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static __thread _Atomic bool is_writing __attribute__((tls_model("initial-exec")));

// By index: a handler has interrupted a write, so nobody may touch the rank's unfinished lines.
static bool *is_interrupted;

static bool begin_writing(int index) {
    if (pthread_mutex_lock(&lock) == EDEADLK)
        return false;
    if (is_interrupted[index]) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    is_writing = true;
    return true;
}

static void end_writing(void) {
    is_writing = false;
    pthread_mutex_unlock(&lock);
}

bool hls_output_step_aside(int index) {
    if (!is_writing)
        return false;
    is_interrupted[index] = true;
    end_writing();
    return true;
}

void hls_output_resume(int index) {
    pthread_mutex_lock(&lock);
    is_interrupted[index] = false;
    is_writing = true;
}

// Unlike fstat, this does not make a network file system write back or ask its server.
static bool identify(int descriptor, struct statx *file) {
    return statx(descriptor, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO, file) == 0;
}

static bool is_file_of(int output, const struct statx *file) {
    const struct statx *known = &outputs[output].file;
    return file->stx_ino == known->stx_ino && file->stx_dev_major == known->stx_dev_major &&
           file->stx_dev_minor == known->stx_dev_minor;
}

int hls_output_behind(int descriptor) {
    int likelier = descriptor == STDERR_FILENO ? STDERR_FILENO : STDOUT_FILENO;
    int other = STDOUT_FILENO + STDERR_FILENO - likelier;
    struct statx file;
    if (!identify(descriptor, &file))
        return 0;
    return is_file_of(likelier, &file) ? likelier : is_file_of(other, &file) ? other : 0;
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

// Writes the first `held` bytes of the unfinished line, and then `text`.
static bool emit(int index, struct output *output, int descriptor, size_t held, const char *text,
                 size_t size) {
    struct line *line = &output->unfinished[index];
    char tag[32];
    size_t tag_size = 0;
    if (tagged && output->growing != line)
        tag_size =
            snprintf(tag, sizeof tag, "%s[1,%d]<%s>:", output->growing ? "\n" : "",
                     hls_rank_of(index), output == &outputs[STDOUT_FILENO] ? "stdout" : "stderr");
    struct iovec parts[] = {{tag, tag_size}, {line->text, held}, {(char *)text, size}};
    bool written = write_fully(descriptor, parts, 3);
    output->growing = size > 0 && text[size - 1] == '\n' ? NULL : line;
    line->size -= held;
    if (line->size > 0)
        memmove(line->text, line->text + held, line->size);
    return written;
}

static bool merge(int index, struct output *output, int descriptor, const char *text, size_t size) {
    struct line *line = &output->unfinished[index];
    const char *end;
    while ((end = tagged ? memchr(text, '\n', size) : memrchr(text, '\n', size))) {
        size_t length = end + 1 - text;
        if (!emit(index, output, descriptor, line->size, text, length))
            return false;
        text += length;
        size -= length;
    }
    if (size == 0)
        return true;
    if (line->size + size > LONGEST_LINE || output->growing == line)
        return emit(index, output, descriptor, line->size, text, size);
    if (line->size + size > line->capacity) {
        line->capacity = 2 * (line->size + size);
        line->text = hls_resize(line->text, line->capacity, 1);
    }
    if (line->size == 0)
        line->begun = hls_nanoseconds(CLOCK_MONOTONIC);
    memcpy(line->text + line->size, text, size);
    line->size += size;
    return true;
}

ssize_t hls_output_write(int index, int output, int descriptor, const char *text, size_t size) {
    if ((hls_job->size == 1 && !tagged) || !begin_writing(index))
        return write(descriptor, text, size);
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    bool written = merge(index, &outputs[output], descriptor, text, size);
    end_writing();
    pthread_setcancelstate(cancellation, NULL);
    return written ? (ssize_t)size : -1;
}

void hls_output_flush(int index) {
    if (!begin_writing(index))
        return;
    FOR_EACH_OUTPUT(output) {
        if (output->unfinished[index].size > 0)
            emit(index, output, output->common, output->unfinished[index].size, "", 0);
    }
    end_writing();
}

static bool has_room(int descriptor) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, 0) == 1;
}

void hls_output_flush_overdue(void) {
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    int64_t overdue = hls_nanoseconds(CLOCK_MONOTONIC) - LONGEST_WAIT;
    FOR_EACH_OUTPUT(output) {
        for (int index = 0; index < hls_job->node_size; index++) {
            const struct line *line = &output->unfinished[index];
            while (!is_interrupted[index] && line->size > 0 && line->begun < overdue &&
                   has_room(output->common))
                emit(index, output, output->common, MIN(line->size, PIPE_BUF / 2), "", 0);
        }
    }
    pthread_mutex_unlock(&lock);
}

bool hls_is_loss_of_output(int number) {
    if (number != SIGPIPE)
        return false;
    struct pollfd ends[] = {{.fd = outputs[STDOUT_FILENO].common},
                            {.fd = outputs[STDERR_FILENO].common}};
    return poll(ends, 2, 0) > 0 && (ends[0].revents | ends[1].revents) & (POLLERR | POLLHUP);
}

void hls_output_restore_errors(void) {
    dup2(outputs[STDERR_FILENO].common, STDERR_FILENO);
}

// A rank's last words before it aborts often lack a newline. Whoever holds the lock may be stuck.
// The reason for stopping comes next, and must reach the job's errors from any rank's thread.
static void finish_all_lines(void) {
    hls_output_restore_errors();
    int64_t limit = hls_nanoseconds(CLOCK_REALTIME) + HLS_SECOND;
    if (pthread_mutex_timedlock(&lock, &HLS_TIMESPEC(limit)) != 0)
        return;
    FOR_EACH_OUTPUT(output) {
        for (int index = 0; index < hls_job->node_size; index++) {
            const struct line *line = &output->unfinished[index];
            if (!is_interrupted[index] && (line->size > 0 || output->growing == line))
                emit(index, output, output->common, line->size, "\n", 1);
        }
    }
}

// A child that gives up its own output must not keep the job's open.
static void forget_in_child(void) {
    hls_finish_output = NULL;
    FOR_EACH_OUTPUT(output) {
        close(output->common);
        output->common = -1;
    }
}

void hls_output_start(bool with_tags) {
    tagged = with_tags;
    is_interrupted = hls_allocate(hls_job->node_size, sizeof *is_interrupted);
    FOR_EACH_OUTPUT(output) {
        int descriptor = (int)(output - outputs);
        identify(descriptor, &output->file);
        output->common = fcntl(descriptor, F_DUPFD_CLOEXEC, HLS_FIRST_DISTANT_DESCRIPTOR);
        if (output->common < 0)
            output->common = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        output->unfinished = hls_allocate(hls_job->node_size, sizeof *output->unfinished);
    }
    // glibc's own stream is that of the shared libraries, and must keep no text for another rank.
    setvbuf(stdout, NULL, hls_job->size > 1 ? _IONBF : _IOLBF, 0);
    hls_finish_output = finish_all_lines;
    pthread_atfork(NULL, NULL, forget_in_child);
}
