// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "tools/hlsprof/record/record.h"

#include <err.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOT_FOUND_STATUS = 127,
    KILLED_STATUS = 128
};

static volatile sig_atomic_t interruption;

static void note_interruption(int number) {
    interruption = number;
}

void catch_interruptions(void) {
    signal(SIGINT, note_interruption);
    signal(SIGTERM, note_interruption);
}

void exit_if_interrupted(void) {
    if (interruption)
        errx(KILLED_STATUS + interruption, "interrupted, so the run was not written");
}

// LD_PRELOAD has no way to quote its separators.
void preload_process_collector(void) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        err(EXIT_FAILURE, "cannot find its own file in /proc");
    char *path = hls_format("%s/lib/hls/" HLS_PROCESS_COLLECTOR, dirname(dirname(program)));
    const char *others = getenv("LD_PRELOAD") ?: "";
    char *list = hls_format("%s%s%s", path, *others ? ":" : "", others);
    if (!strpbrk(path, ": "))
        setenv("LD_PRELOAD", list, true);
    free(list);
    free(path);
    free(program);
}

// hlsprof outlives an interrupted job, to save what that has left.
int run_job(char **command, const char *folder) {
    sigset_t awaited, before;
    sigemptyset(&awaited);
    static const int numbers[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&awaited, numbers[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    setenv(HLS_SETTING_RECORD, folder, true);
    pid_t job;
    int error = posix_spawnp(&job, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    if (error)
        errx(NOT_FOUND_STATUS, "cannot run %s: %s", command[0], strerror(error));

    int status = 0;
    while (waitpid(job, &status, WNOHANG) == 0) {
        siginfo_t details;
        int number = sigwaitinfo(&awaited, &details);
        // What the terminal sends reaches the job by itself.
        if (number > 0 && number != SIGCHLD && details.si_code != SI_KERNEL)
            kill(job, number);
    }
    while (sigtimedwait(&awaited, NULL, &(struct timespec){0}) > 0)
        continue; // These were still meant for the job.
    catch_interruptions();
    sigprocmask(SIG_SETMASK, &before, NULL);
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_STATUS + WTERMSIG(status);
}
