// SPDX-License-Identifier: LGPL-3.0-or-later
// What mpirun or srun says about the processes that it has started.
#pragma once

#include "runtime/job/settings.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_RANKS = 65536 // On one node.
};

// Ranks do not see this one, so that a job which they start is not taken for a part of theirs.
#define HLS_STARTER_MARK "PMIX_RANK"

static inline int hls_number_in(const char *variable) {
    return (int)strtol(getenv(variable) ?: "0", NULL, 10);
}

// SLURM_STEP_* are also set in salloc's shell, and in a batch script submitted from a step. Slurm
// takes SLURM_UMASK from both. As that is not documented, PMIx's name for a step of this job counts
// too.
static inline bool hls_is_in_srun(void) {
    static const char prefix[] = "slurm.pmix.";
    const char *step = getenv("PMIX_NAMESPACE") ?: "";
    return getenv("SLURM_UMASK") ||
           (strncmp(step, prefix, strlen(prefix)) == 0 && !getenv("SLURM_PTY_PORT") &&
            strtol(step + strlen(prefix), NULL, 10) == hls_number_in("SLURM_JOB_ID"));
}

// Whether this is a command in the shell of `srun --pty`. What that shell starts with srun inherits
// the variable, but not the terminal.
static inline bool hls_is_in_srun_shell(void) {
    if (!hls_is_in_srun() || !getenv("SLURM_PTY_PORT") ||
        hls_number_in("SLURM_TASK_PID") == getpid())
        return false;
    int terminal = open("/dev/tty", O_RDONLY);
    return terminal >= 0 && close(terminal) == 0;
}

static inline bool hls_is_started_by_rank(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") && !getenv(HLS_STARTER_MARK);
}

// valgrind does not follow an exec, and its own start-up does not survive the preload.
static inline bool hls_is_under_valgrind(void) {
    return strstr(getenv("LD_PRELOAD") ?: "", "/vgpreload_core-");
}

// Whether hlsprof has preloaded its collector for ranks that are processes.
static inline bool hls_records_processes(void) {
    return strstr(getenv("LD_PRELOAD") ?: "", "/" HLS_PROCESS_COLLECTOR);
}

// How many there are, or 0 if this is not one of them.
static inline int hls_started_processes(void) {
    if (hls_is_started_by_rank() || getenv(HLS_SETTING_ALONE))
        return 0;
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return hls_number_in("OMPI_COMM_WORLD_SIZE");
    return hls_is_in_srun() && !hls_is_in_srun_shell() ? hls_number_in("SLURM_STEP_NUM_TASKS") : 0;
}
