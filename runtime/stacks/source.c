// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/stacks/source.h"

#include "arch-context.h"
#include "runtime/glibc/glibc.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/stacks/inspector.h"
#include "runtime/stacks/walk.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct trace {
    struct hls_location frames[HLS_MOST_PRINTED];
    int count;
};

enum {
    LINES_IN_TRAIL = 3
};

struct known_line {
    const char *original; // The same in every rank's clone.
    const char *text;     // Lines that end in a null byte, from inlined code outwards. Then "".
};

struct trail {
    struct hls_trail written;
    int lines;
};

struct hls_location hls_locate(const void *code) {
    struct hls_location location;
    if (hls_location_of(code, &location))
        return location;
    const struct link_map *object = hls_object_at(code);
    return object ? (struct hls_location){object->l_name, (uintptr_t)code - object->l_addr}
                  : (struct hls_location){"", (uintptr_t)code};
}

static char *look_up_line(const void *code) {
    struct hls_location location = hls_locate(code);
    char line[PATH_MAX] = "";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0) {
        hls_print_locations("line", &location, 1, ends[1]);
        (void)!read(ends[0], line, sizeof line - 1);
        close(ends[0]);
        close(ends[1]);
    }
    char *text = *line ? hls_format("%s\n", line) : hls_format("%p\n", code);
    for (char *end = text; (end = strchr(end, '\n'));)
        *end++ = '\0';
    return text;
}

static int compare_lines(const void *left, const void *right) {
    return HLS_COMPARE(*(const char *const *)left, *(const char *const *)right);
}

// Looking a line up runs a program, so it is done once.
const char *hls_source_line(const void *code) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *known_lines;
    const char *original = hls_original_of(code);
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct known_line *line = hls_find(&original, &known_lines, compare_lines);
    if (!line) {
        line = hls_allocate(1, sizeof *line);
        *line = (struct known_line){original, look_up_line(code)};
        hls_insert(line, &known_lines, compare_lines);
    }
    pthread_mutex_unlock(&lock);
    return line->text;
}

// Only a system header goes by its whole path.
static bool find_user(const struct hls_stack_frame *frame, void *found) {
    if (hls_owner_of(hls_locate(frame->code).module) != HLS_OF_USER ||
        *hls_source_line(frame->code) == '/')
        return true;
    *(const void **)found = frame->code;
    return false;
}

const void *hls_users_code(const void *resumption) {
    const void *found = resumption ?: __builtin_return_address(0);
    hls_walk_stack(resumption, find_user, &found);
    return found;
}

static void extend_trail(struct trail *trail, const char *line) {
    char *text = trail->written.text;
    size_t length = strlen(text);
    snprintf(text + length, sizeof trail->written.text - length, "%s%s",
             trail->lines++ ? ", called from " : "", line);
}

static bool add_users_lines(const struct hls_stack_frame *frame, void *context) {
    struct trail *trail = context;
    if (hls_owner_of(hls_locate(frame->code).module) != HLS_OF_USER)
        return trail->lines == 0;
    for (const char *line = hls_source_line(frame->code); *line; line += strlen(line) + 1)
        if (*line != '/' && trail->lines < LINES_IN_TRAIL)
            extend_trail(trail, line);
    return trail->lines < LINES_IN_TRAIL;
}

struct hls_trail hls_source_trail(const void *resumption) {
    struct trail trail = {0};
    hls_walk_stack(resumption, add_users_lines, &trail);
    if (trail.lines == 0)
        extend_trail(&trail, hls_source_line(resumption ?: __builtin_return_address(0)));
    return trail.written;
}

static bool find_doer(const struct hls_stack_frame *frame, void *found) {
    enum hls_owner owner = hls_owner_of(hls_locate(frame->code).module);
    if (owner & (HLS_OF_SYSTEM | HLS_OF_OPENMP | HLS_OF_RANK_LIBC))
        return true;
    *(enum hls_owner *)found = owner;
    return false;
}

enum hls_owner hls_doer_of(const void *resumption) {
    enum hls_owner owner = hls_owner_of(hls_locate(resumption).module);
    if (owner != HLS_OF_USER)
        hls_walk_stack(resumption, find_doer, &owner);
    return owner;
}

static bool add_frame(const struct hls_stack_frame *frame, void *context) {
    struct trace *trace = context;
    if (trace->count > 0 || frame->was_interrupted)
        trace->frames[trace->count++] = hls_locate(frame->code);
    return trace->count < HLS_MOST_PRINTED;
}

static void print_backtrace(void) {
    struct trace trace = {0};
    hls_walk_stack(NULL, add_frame, &trace);
    // Below `main` is only how the rank was started.
    int count = trace.count;
    while (count > 0 && hls_owner_of(trace.frames[count - 1].module) != HLS_OF_USER)
        count--;
    hls_print_locations("backtrace", trace.frames, count ?: trace.count, STDERR_FILENO);
}

// A call through a null or stray pointer faults where the unwinder has no tables, so for the
// backtrace the thread is put back at the call.
void hls_print_crash(const siginfo_t *details, ucontext_t *context) {
    mcontext_t registers = context->uc_mcontext;
    if (details->si_signo == SIGSEGV && details->si_code > 0 &&
        details->si_addr == interrupted_code(context))
        undo_call(context);
    print_backtrace();
    context->uc_mcontext = registers; // A core file shows what really happened.
}
