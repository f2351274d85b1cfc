// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/command/identity.h"

#include "runtime/clock.h"
#include "runtime/job/memory.h"
#include "runtime/job/starter.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Those that are set tell the job from any other that runs at the same time.
static const char *const job_variables[] = {
    "PMIX_NAMESPACE", "PMIX_SERVER_TMPDIR", "OMPI_MCA_orte_precondition_transports",
    "PMI_PORT",       "PALS_APID",          "SLURM_JOB_ID",
    "SLURM_STEP_ID",  "SLURM_NODEID",
};

// Slurm's list has the form "4(x2),3".
static int slurm_tasks_here(void) {
    long node = hls_number_in("SLURM_NODEID");
    for (char *rest = getenv("SLURM_STEP_TASKS_PER_NODE") ?: ""; *rest;) {
        long tasks = strtol(rest, &rest, 10);
        node -= strncmp(rest, "(x", 2) == 0 ? strtol(rest + 2, NULL, 10) : 1;
        if (node < 0)
            return (int)tasks;
        rest = strchrnul(rest, ',');
        rest += *rest == ',';
    }
    return 0;
}

// The launchers that can run inside an allocation come before Slurm.
static int ranks_here(void) {
    static const char *const counts[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                         "PALS_LOCAL_SIZE"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (getenv(counts[i]))
            return hls_number_in(counts[i]);
    if (hls_is_in_srun() && !hls_is_in_srun_shell())
        return slurm_tasks_here();
    bool has_launcher = getenv("PMI_RANK") || getenv("PMIX_RANK") || getenv("ALPS_APP_PE");
    return has_launcher && !hls_is_in_srun_shell() ? 0 : 1;
}

// Hydra gives its jobs no name, but one proxy has made the sockets of all ranks on the node.
static int hydra_proxy(void) {
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    if (getenv("MPI_LOCALNRANKS") && getenv("PMI_FD"))
        getsockopt(hls_number_in("PMI_FD"), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    return peer.pid;
}

int identify_job(char job[2 * WORD_LENGTH + 1], bool is_alone) {
    int ranks = is_alone ? 1 : ranks_here();
    uint64_t start[] = {geteuid(), hydra_proxy()};
    XXH128_hash_t hash = XXH3_128bits(start, sizeof start);
    bool has_name = start[1] != 0;
    for (size_t i = 0; i < sizeof job_variables / sizeof *job_variables; i++) {
        const char *value = getenv(job_variables[i]) ?: "";
        has_name |= *value;
        hash = XXH3_128bits_withSeed(value, strlen(value), hash.low64);
    }
    if (ranks == 1)
        has_name = getrandom(&hash, sizeof hash, 0) == sizeof hash;
    sprintf(job, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return has_name && ranks > 0 ? ranks : 0;
}
