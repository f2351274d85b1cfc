// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/stop.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/interrupted.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"
#include "runtime/share/program/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/wait.h>

enum {
    MOST_THREADS = 1 << 16,
    PATIENCE = HLS_SECOND / 4,
    WATCHDOG_SECONDS = 5,
};

static struct thread {
    int id;
    int signal; // That it was about to take.
    enum {
        RUNNING,
        STOPPED,
        GONE
    } state;
} threads[MOST_THREADS];
static int thread_count, running_count;

static struct thread *thread_with(int id) {
    static int guess; // They come in much the same order each time.
    for (int turn = 0; turn < thread_count; turn++) {
        guess = (guess + 1) % thread_count;
        if (threads[guess].id == id)
            return &threads[guess];
    }
    return NULL;
}

static char state_of(int id) {
    char text[128];
    read_text(helper.threads, path_with("", id, "/stat").text, text, sizeof text);
    const char *end_of_name = strrchr(text, ')');
    return (char)(end_of_name ? end_of_name[2] : 'X');
}

// The kernel's workers for io_uring would fail their requests if they were interrupted.
static bool is_kernel_worker(int id) {
    char name[32];
    read_text(helper.threads, path_with("", id, "/comm").text, name, sizeof name);
    return strncmp(name, "iou-", strlen("iou-")) == 0;
}

static bool seize(int id, void *unused) {
    (void)unused;
    if (thread_with(id))
        return true;
    if (thread_count == MOST_THREADS || is_kernel_worker(id)) {
        complain(HAS_KERNEL_WORKERS, "");
        return false;
    }
    long error = kernel(SYS_ptrace, PTRACE_SEIZE, id, NULL, PTRACE_O_TRACEEXIT);
    if (error && strchr("ZX", state_of(id)))
        return true;
    if (error) {
        long tracer =
            number_after(helper.threads, path_with("", id, "/status").text, "TracerPid:", 10);
        complain(tracer > 0 ? IS_DEBUGGED : CANNOT_TRACE, "");
        return false;
    }
    threads[thread_count++] = (struct thread){.id = id};
    running_count++;
    kernel(SYS_ptrace, PTRACE_INTERRUPT, id);
    return true;
}

// A thread in exec keeps us from seizing until we have reaped the others. The alarm then ends the
// helper, which frees them.
static bool seize_new_threads(void) {
    kernel(SYS_setitimer, ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = WATCHDOG_SECONDS});
    bool has_all = for_each_number(helper.threads, seize, NULL);
    kernel(SYS_setitimer, ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = 0});
    return has_all;
}

static void take_report(int id, int status) {
    struct thread *thread = thread_with(id);
    if (!thread)
        return;
    running_count -= thread->state == RUNNING;
    thread->state = WIFSTOPPED(status) ? STOPPED : GONE;
    int event = status >> 16;
    if (thread->state == STOPPED && event == 0)
        thread->signal = WSTOPSIG(status);
    if (thread->state == STOPPED && event != PTRACE_EVENT_EXIT)
        mend_interrupted_call(id);
}

// Returns whether any has reported in that time.
static bool await_report(int64_t nanoseconds) {
    uint64_t child_signal = 1 << (SIGCHLD - 1);
    for (;;) {
        int status = 0;
        long id = kernel(SYS_wait4, -1, &status, __WALL | WNOHANG);
        if (id < 0)
            end_helper();
        if (id > 0) {
            take_report((int)id, status);
            return true;
        }
        if (kernel(SYS_rt_sigtimedwait, &child_signal, NULL, &HLS_TIMESPEC(nanoseconds),
                   sizeof child_signal) == -EAGAIN)
            return false;
    }
}

// Threads that are stopped start no others, so a pass that finds no new one has found all.
bool stop_threads(void) {
    if (state_of(this_process.id) == 'T')
        return false;
    for (int before = -1; before < thread_count;) {
        before = thread_count;
        bool has_all = seize_new_threads();
        while (has_all && running_count > 0)
            has_all = await_report(PATIENCE);
        if (!has_all)
            return false;
    }
    return true;
}

// Only a stopped thread can be let go, so one in a long system call must be waited for.
void resume_threads(void) {
    for (;;) {
        for (struct thread *thread = threads; thread < threads + thread_count; thread++) {
            if (thread->state != STOPPED)
                continue;
            // It fails if the program has been killed, whose parent must not wait for us.
            if (kernel(SYS_ptrace, PTRACE_DETACH, thread->id, NULL, thread->signal) != 0)
                end_helper();
            thread->state = GONE;
        }
        if (running_count == 0)
            break;
        if (!await_report(PATIENCE))
            check_program();
    }
    thread_count = 0;
}

bool for_each_thread(bool visit(int thread)) {
    for (int i = 0; i < thread_count; i++)
        if (threads[i].state == STOPPED && !visit(threads[i].id))
            return false;
    return true;
}
