// SPDX-License-Identifier: LGPL-3.0-or-later
// Descriptors 0 to 2 are the rank's own: each stands for one of the process, at first the job's.
// All higher ones are the process's, and differ between ranks because each opens its own.
#include "runtime/libc/state.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    STANDARD_COUNT = 3,
    CLOSED = -1,
    MOST_DUPLICATES = 16,
};

static _Atomic int real[STANDARD_COUNT] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
static bool owned[STANDARD_COUNT];

// Programs keep a duplicate of their output while they redirect it. Further ones are not merged.
static struct duplicate {
    _Atomic int descriptor; // 0 when unused.
    int output;
} duplicates[MOST_DUPLICATES];

static bool is_standard(int descriptor) {
    return (unsigned)descriptor < STANDARD_COUNT && !rank.is_forked;
}

int real_descriptor(int descriptor) {
    return is_standard(descriptor) ? real[descriptor] : descriptor;
}

static struct duplicate *find_duplicate(int descriptor) {
    for (int i = 0; i < MOST_DUPLICATES; i++)
        if (duplicates[i].descriptor == descriptor)
            return &duplicates[i];
    return NULL;
}

int merged_output(int descriptor) {
    if (is_standard(descriptor))
        return is_standard(real[descriptor]) ? real[descriptor] : 0;
    const struct duplicate *duplicate = rank.is_forked ? NULL : find_duplicate(descriptor);
    return duplicate ? duplicate->output : 0;
}

static int duplicate_of(int descriptor) {
    int copy = dup(real_descriptor(descriptor));
    struct duplicate *unused = copy >= 0 && merged_output(descriptor) ? find_duplicate(0) : NULL;
    if (unused && atomic_compare_exchange_strong(&unused->descriptor, &(int){0}, copy))
        unused->output = merged_output(descriptor);
    return copy;
}

void forget_descriptor(int descriptor) {
    struct duplicate *duplicate = find_duplicate(descriptor);
    if (duplicate)
        duplicate->descriptor = 0;
    for (int i = 0; descriptor >= STANDARD_COUNT && i < STANDARD_COUNT; i++)
        if (real[i] == descriptor && !owned[i])
            real[i] = CLOSED;
}

int standard_descriptor_named(const char *path) {
    static const char names[][STANDARD_COUNT][16] = {
        {"/dev/stdin", "/dev/stdout", "/dev/stderr"},
        {"/dev/fd/0", "/dev/fd/1", "/dev/fd/2"},
        {"/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"},
    };
    for (size_t row = 0; path && row < sizeof names / sizeof *names; row++)
        for (int i = 0; i < STANDARD_COUNT; i++)
            if (strcmp(path, names[row][i]) == 0)
                return i;
    return -1;
}

void start_descriptors(void) {
    if (hls_rank_of(rank.index) != 0)
        real[STDIN_FILENO] = hls_empty_input();
}

static int redirect(int standard, int target, bool owns) {
    int previous = atomic_exchange(&real[standard], target);
    if (owned[standard])
        close(previous);
    owned[standard] = owns;
    return standard;
}

// The order matters: 1 and 2 may stand for each other's.
void adopt_descriptors(void) {
    int targets[STANDARD_COUNT];
    for (int i = 0; i < STANDARD_COUNT; i++)
        targets[i] = fcntl(real[i], F_DUPFD, STANDARD_COUNT);
    for (int i = 0; i < STANDARD_COUNT; i++) {
        if (dup2(targets[i], i) < 0)
            close(i);
        close(targets[i]);
    }
}

void add_descriptor_actions(posix_spawn_file_actions_t *actions) {
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < STANDARD_COUNT; i++)
            if (real_descriptor(i) != i && is_standard(real[i]) == (pass == 0))
                posix_spawn_file_actions_adddup2(actions, real[i], i);
}

int OWN(dup2)(int from, int to) {
    if (from != to && !is_standard(to))
        forget_descriptor(to);
    if (!is_standard(to))
        return dup2(real_descriptor(from), to);
    if (merged_output(from))
        return redirect(to, merged_output(from), false);
    int copy = fcntl(real_descriptor(from), F_DUPFD_CLOEXEC, STANDARD_COUNT);
    return copy < 0 ? -1 : redirect(to, copy, true);
}

HLS_EXPORT int OWN(dup3)(int from, int to, int flags) {
    if (!is_standard(to))
        return dup3(real_descriptor(from), to, flags);
    return from == to ? fail_with(EINVAL) : OWN(dup2)(from, to);
}

// A new descriptor gets the lowest free number, and programs redirect themselves that way.
static int lowest_closed(int descriptor) {
    for (int i = 0; descriptor >= 0 && is_standard(i); i++)
        if (real[i] == CLOSED)
            return i;
    return -1;
}

void also_use_as_standard(int descriptor) {
    if (lowest_closed(descriptor) >= 0)
        redirect(lowest_closed(descriptor), descriptor, false);
}

int OWN(dup)(int descriptor) {
    if (lowest_closed(descriptor) >= 0)
        return OWN(dup2)(descriptor, lowest_closed(descriptor));
    return duplicate_of(descriptor);
}

HLS_EXPORT int OWN(open)(const char *path, int flags, mode_t mode) {
    if (standard_descriptor_named(path) >= 0)
        return OWN(dup)(standard_descriptor_named(path));
    int descriptor = open(path, flags, mode);
    if ((flags & O_ACCMODE) == O_WRONLY && lowest_closed(descriptor) > STDIN_FILENO)
        return redirect(lowest_closed(descriptor), descriptor, true);
    // Any other file may be mapped or read at an offset, which only its real number allows.
    also_use_as_standard(descriptor);
    return descriptor;
}
ALIAS(__open_2, open);
ALIAS(__open64_2, open);
ALIAS(open64, open);

HLS_EXPORT int OWN(creat)(const char *path, mode_t mode) {
    return OWN(open)(path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}
ALIAS(creat64, creat);

int OWN(close)(int descriptor) {
    release_locks_on(real_descriptor(descriptor));
    if (!is_standard(descriptor)) {
        forget_descriptor(descriptor);
        return close(descriptor);
    }
    if (real[descriptor] == CLOSED)
        return fail_with(EBADF);
    redirect(descriptor, CLOSED, false);
    return 0;
}
