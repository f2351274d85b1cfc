// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/loader/source.h"

#include "arch-context.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum {
    MOST_FRAMES = 32,
    OFFSET_DIGITS = 20
};

struct trace {
    void *frames[MOST_FRAMES];
    int count;
};

struct known_line {
    uintptr_t original; // The same in every rank's copy.
    const char *text;
    struct known_line *next;
};

static struct hls_location location_of(const void *code) {
    struct hls_location location;
    if (hls_location_of(code, &location))
        return location;
    const struct link_map *object = hls_object_at(code);
    return object ? (struct hls_location){object->l_name, (uintptr_t)code - object->l_addr}
                  : (struct hls_location){"", (uintptr_t)code};
}

static bool is_in(const void *code, const char *prefix) {
    return strncmp(basename(location_of(code).module), prefix, strlen(prefix)) == 0;
}

static void run_symbolizer(const char *style, const struct trace *trace, int output) {
    const char *library = hls_object_at(run_symbolizer)->l_name;
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%.*s/hls/symbolize", (int)(basename(library) - library),
             library);
    char offsets[MOST_FRAMES][OFFSET_DIGITS];
    const char *arguments[2 * MOST_FRAMES + 3] = {program, style};
    for (int i = 0; i < trace->count; i++) {
        struct hls_location location = location_of(trace->frames[i]);
        snprintf(offsets[i], sizeof offsets[i], "%zx", location.offset);
        arguments[2 * i + 2] = location.module;
        arguments[2 * i + 3] = offsets[i];
    }
    // fork would run handlers, and posix_spawn allocates. The empty environment keeps libdw from
    // asking a debuginfod server.
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        execve(program, (char **)arguments, (char *[]){NULL});
        _exit(1);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child > 0)
        waitpid(child, NULL, 0);
}

static char *look_up_line(const void *code) {
    char line[PATH_MAX] = "";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0) {
        run_symbolizer("line", &(struct trace){{(void *)code}, 1}, ends[1]);
        (void)!read(ends[0], line, sizeof line - 1);
        close(ends[0]);
        close(ends[1]);
    }
    line[strcspn(line, "\n")] = '\0';
    return *line ? hls_format("%s", line) : hls_format("%p", code);
}

// Looking a line up runs a program, so it is done once.
const char *hls_source_line(const void *code) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct known_line *known_lines;
    uintptr_t original = (uintptr_t)code - hls_distance_from_original(code);
    pthread_mutex_lock(&lock);
    struct known_line *line = known_lines;
    while (line && line->original != original)
        line = line->next;
    if (!line) {
        line = hls_allocate(1, sizeof *line);
        *line = (struct known_line){original, look_up_line(code), known_lines};
        known_lines = line;
    }
    pthread_mutex_unlock(&lock);
    return line->text;
}

// Only those go by their whole path.
bool hls_is_in_system_header(const void *code) {
    return *hls_source_line(code) == '/';
}

// A return address is past the call, and may be on the next line.
static char *code_of(struct _Unwind_Context *frame, bool *was_interrupted) {
    int is_exact;
    char *address = (char *)_Unwind_GetIPInfo(frame, &is_exact);
    *was_interrupted = is_exact;
    return address - !is_exact;
}

static _Unwind_Reason_Code find_caller(struct _Unwind_Context *frame, void *found) {
    bool was_interrupted;
    char *code = *(void **)found = code_of(frame, &was_interrupted);
    bool is_ours = is_in(code, "libhls") || is_in(code, "libmpi.") || is_in(code, "libmpi_");
    return is_ours || hls_is_in_system_header(code) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void *hls_calling_code(void) {
    void *code = NULL;
    _Unwind_Backtrace(find_caller, &code);
    return code;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *context) {
    struct trace *trace = context;
    bool was_interrupted;
    char *code = code_of(frame, &was_interrupted);
    if (trace->count == MOST_FRAMES || (intptr_t)code == -1)
        return _URC_END_OF_STACK;
    if (trace->count > 0 || was_interrupted)
        trace->frames[trace->count++] = code;
    return _URC_NO_REASON;
}

static void print_backtrace(void) {
    struct trace trace = {0};
    _Unwind_Backtrace(add_frame, &trace);
    // Below `main` is only how the rank was started.
    int count = trace.count;
    while (count > 0 && (is_in(trace.frames[count - 1], "libc.") ||
                         is_in(trace.frames[count - 1], "libpthread.") ||
                         is_in(trace.frames[count - 1], "libhls")))
        count--;
    trace.count = count ?: trace.count;
    run_symbolizer("backtrace", &trace, STDERR_FILENO);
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
