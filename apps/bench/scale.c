// SPDX-License-Identifier: GPL-3.0-or-later
// What each rank of a large job costs: start-up time, memory with page tables, and barriers.
//
//     scale LAUNCHED     When the job was launched, in microseconds since 1970.
#include "measure.h"

#include <limits.h>
#include <sys/time.h>

// The ranks start their clocks up to a barrier apart, so each size needs as many barriers.
static const double BATCH_SECONDS_PER_RANK = 5e-4;

char shared;
#pragma hls node(shared)

static void hls_barrier_step(long number) {
    (void)number;
#pragma hls barrier(shared)
}

static void print_per_rank(const char *name, long total) {
    if (rank == 0)
        printf("%s,-,%d,%.5g\n", name, ranks, (double)total / ranks);
}

int main(int argc, char **argv) {
    start();
    require(argc == 2, "the time of the launch is given");
    long launched = argument(argc, argv, 1, "LAUNCHED", 0, LONG_MAX, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    struct timeval now;
    gettimeofday(&now, NULL);
    print_per_rank("scale-start", now.tv_sec * 1000000 + now.tv_usec - launched);

    measure(&(struct trial){"scale-barrier", "-", ranks, ranks, barrier_step, NULL, false},
            BATCH_SECONDS_PER_RANK * ranks);
    measure(&(struct trial){"scale-hls-barrier", "-", ranks, ranks, hls_barrier_step, NULL, false},
            BATCH_SECONDS_PER_RANK * ranks);

    // Last, so that what the barriers allocate counts.
    long memory = job_pss();
    print_per_rank("scale-memory", memory + job_kibibytes("/proc/self/status", "VmPTE:"));
    return MPI_Finalize();
}
