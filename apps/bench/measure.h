// SPDX-License-Identifier: GPL-3.0-or-later
// Times one MPI operation for a few milliseconds and prints "case,variant,x,microseconds".
// Plain MPI, so that every library runs the same source.
#pragma once

#include "apps/app.h"

static MPI_Comm timed_ranks = MPI_COMM_WORLD;
static double (*find_distance)(void); // See distance.h.

struct trial {
    const char *name;
    const char *variant;
    long x;                  // What the case is swept over, such as bytes.
    int operations_per_step; // The time of a step is divided by this.
    void (*step)(long number);
    void (*prepare)(long number); // Before each step; may be NULL.
    bool prepare_apart;           // Keeps it out of the time, at the price of a barrier a step.
};

static inline void barrier_step(long number) {
    (void)number;
    MPI_Barrier(timed_ranks);
}

static inline double time_steps(const struct trial *trial, long steps) {
    double seconds = 0;
    MPI_Barrier(timed_ranks);
    double begin = MPI_Wtime();
    for (long number = 0; number < steps; number++) {
        if (trial->prepare && trial->prepare_apart) {
            seconds += MPI_Wtime() - begin;
            trial->prepare(number);
            MPI_Barrier(timed_ranks);
            begin = MPI_Wtime();
        } else if (trial->prepare) {
            trial->prepare(number);
        }
        trial->step(number);
    }
    return seconds + MPI_Wtime() - begin;
}

static inline void print_sample(const struct trial *trial, double seconds, long steps) {
    if (rank == 0)
        printf("%s,%s,%ld,%.5g\n", trial->name, trial->variant, trial->x,
               1e6 * seconds / (double)(steps * trial->operations_per_step));
}

// Doubles the steps until a batch is long enough, and reports that batch's slowest rank. The
// shorter batches warm up. Returns the number of the last step.
static inline long measure(const struct trial *trial, double batch_seconds) {
    for (long steps = 2;; steps *= 2) {
        double before = find_distance ? find_distance() : 0;
        double begin = MPI_Wtime();
        double seconds[3];
        seconds[0] = time_steps(trial, steps);
        seconds[1] = MPI_Wtime() - begin;
        seconds[2] = find_distance ? find_distance() : 0;
        seconds[2] = seconds[2] > before ? seconds[2] : before;
        MPI_Allreduce(MPI_IN_PLACE, seconds, 3, MPI_DOUBLE, MPI_MAX, timed_ranks);
        if (seconds[1] < batch_seconds || steps < 4)
            continue;
        if (find_distance && rank == 0)
            printf("distance,-,0,%.5g\n", 1e6 * seconds[2]);
        print_sample(trial, seconds[0], steps);
        return steps - 1;
    }
}

// Reports the mean of all steps in that many seconds, after one to warm up.
static inline void measure_long(const struct trial *trial, long least_seconds) {
    time_steps(trial, 1);
    double seconds = 0;
    long steps = 0;
    for (; seconds < (double)least_seconds; steps++) {
        seconds += time_steps(trial, 1);
        MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, timed_ranks);
    }
    print_sample(trial, seconds, steps);
}
