// SPDX-License-Identifier: LGPL-3.0-or-later
// What mpirun or srun says about the processes that it has started.
#pragma once

#include <stdlib.h>

enum {
    MOST_RANKS = 65536 // On one node.
};

// Ranks do not see this one, so that a job which they start is not taken for a part of theirs.
#define HLS_STARTER_MARK "PMIX_RANK"

// How many there are, or 0 if this is not one of them.
static inline int hls_started_processes(void) {
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    if (count && !getenv(HLS_STARTER_MARK))
        return 0;
    return (int)strtol(count ?: getenv("SLURM_STEP_NUM_TASKS") ?: "0", NULL, 10);
}
