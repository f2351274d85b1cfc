// SPDX-License-Identifier: LGPL-3.0-or-later
// What the launcher says about this process, before MPI_Init.
#pragma once

#include "runtime/job/starter.h"

// 1 once a process has called MPI_Init. Its children inherit all that the launcher has set.
#define RANK_IS_TAKEN HLS_SETTING_PREFIX "RANK_IS_TAKEN"

static inline bool is_child_of_rank(void) {
    return hls_number_in(RANK_IS_TAKEN) || hls_is_started_by_rank();
}

// Whether it is one of the processes that a launcher has started for an MPI.
static inline bool is_launched(void) {
    return (getenv("PMIX_RANK") || getenv("PMI_RANK") || getenv("PMI_ID") ||
            getenv("PALS_RANKID")) &&
           !is_child_of_rank() && !getenv(HLS_SETTING_ALONE) && !hls_is_in_srun_shell();
}

static inline int first_number_in(const char *const *variables, int otherwise) {
    while (*variables && !getenv(*variables))
        variables++;
    return *variables ? hls_number_in(*variables) : otherwise;
}

// The launchers that can run inside an allocation come before Slurm.
static inline int launched_rank(void) {
    return first_number_in((const char *[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMI_ID",
                                            "PALS_RANKID", "PMIX_RANK", "SLURM_PROCID", NULL},
                           0);
}

// Whether it is the one to speak for its node. If the launcher does not say, rank 0 speaks for all.
static inline bool is_first_on_node(void) {
    return first_number_in((const char *[]){"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                            "PALS_LOCAL_RANKID", "SLURM_LOCALID", NULL},
                           launched_rank()) == 0;
}

// Or 1, if it does not say.
static inline int launched_size(void) {
    return first_number_in((const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", NULL},
                           hls_started_processes() ?: 1);
}
