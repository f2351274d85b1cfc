// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/failure.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/site/segment.h"
#include "runtime/site/site.h"
#include "runtime/sync/wait.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 10000,
    TICKS_TO_READ = 80,
    TICKS_TO_PASS_ON = 5,
    TICKS_TO_FOLLOW = 200,
};

void (*abort_mpi)(int status);
HLS_COMMON static _Atomic int stop_status;
static pid_t rank_process;

bool is_rank_process(void) {
    return getpid() == rank_process;
}

// The others may be waiting for a lock of ours. The checks' signal reaches them even there.
static void end_group(void) {
    for (int index = 0; hls_checks != HLS_CHECKS_OFF && index < hls_job->node_size; index++) {
        pid_t process = process_of(index);
        if (process > 0)
            kill(process, SIGSEGV);
    }
    for (int index = 0, ticks = 0; index < hls_job->node_size; index++) {
        while (process_of(index) > 0 && ticks++ < TICKS_TO_FOLLOW)
            usleep(TICK_MICROSECONDS);
        pid_t process = process_of(index);
        if (process > 0)
            kill(process, SIGKILL);
    }
}

// Not through the preload's _exit, which takes it for the program's.
static _Noreturn void leave(int status) {
    for (;;)
        syscall(SYS_exit_group, status);
}

// A launcher that learns of a failure drops the output that it has yet to pass on.
void await_launchers_reading(void) {
    struct stat file;
    bool is_pipe = fstat(STDERR_FILENO, &file) == 0 && S_ISFIFO(file.st_mode);
    for (int ticks = 0, unread; is_pipe && ticks < TICKS_TO_READ &&
                                ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0;
         ticks++)
        usleep(TICK_MICROSECONDS);
    usleep(TICKS_TO_PASS_ON * TICK_MICROSECONDS);
}

static void end_job(int status) {
    if (!is_rank_process())
        leave(status);
    await_launchers_reading();
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        leave(status);
    if (abort_mpi)
        abort_mpi(status);
    if (atomic_compare_exchange_strong(&stop_status, &(int){0}, status))
        end_group();
    leave(status);
}

void handle_failures(void) {
    rank_process = getpid();
    hls_end_job = end_job;
}

void hls_site_follow_if_stopped(void) {
    if (stop_status)
        leave(stop_status);
}

// The launcher may know more, so it gets a moment.
void stop_if_dead(int other) {
    if (other == hls_current_index() || process_of(other) != 0 || hls_bells[other].has_exited)
        return;
    sleep(1);
    hls_stop(EXIT_FAILURE, "rank %d has died, and rank %d would wait for it for ever",
             hls_rank_of(other), hls_rank_of(hls_current_index()));
}
