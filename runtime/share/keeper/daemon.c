// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/keeper/keeper.h"
#include "runtime/share/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool close_unless_kept(int descriptor, void *kept) {
    if (descriptor != ((int *)kept)[0] && descriptor != ((int *)kept)[1])
        close(descriptor);
    return true;
}

// It must not hold the first rank's pipes, take its signals, or be tied to its core.
static void leave_rank(int listener) {
    setsid();
    prctl(PR_SET_NAME, "hlsshare-keeper");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGUSR1, SIG_IGN); // Slurm can send these to every process of a step.
    signal(SIGUSR2, SIG_IGN);
    int kept[] = {listener, open("/proc/self/fd", O_RDONLY)};
    for_each_number(kept[1], close_unless_kept, kept);
    close(kept[1]);
    // So that a message of the C library's cannot go into an extent.
    for (int file = 0; file >= 0 && file < STDERR_FILENO;)
        file = open("/dev/null", O_RDWR);
    cpu_set_t all;
    memset(&all, -1, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

bool start_keeper(int listener) {
    pid_t child = fork();
    if (child == 0) {
        pid_t keeper = fork();
        if (keeper == 0) {
            leave_rank(listener);
            keep(listener);
        }
        _exit(keeper < 0 ? errno : 0);
    }
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child)
        errno = WEXITSTATUS(status);
    return child > 0 && status == 0;
}
