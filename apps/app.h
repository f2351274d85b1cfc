// SPDX-License-Identifier: GPL-3.0-or-later
// What the example programs have in common: arguments, checks, and the figures that they print.
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static int rank, ranks;

static inline void start(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

static inline void require(bool holds, const char *expectation) {
    if (holds)
        return;
    fprintf(stderr, "rank %d: failed check: %s\n", rank, expectation);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

// Returns argv[position], or `otherwise` if there are fewer arguments. All ranks call it.
static inline long argument(int argc, char **argv, int position, const char *name, long least,
                            long most, long otherwise) {
    if (position >= argc)
        return otherwise;
    char *end;
    long value = strtol(argv[position], &end, 10);
    if (end != argv[position] && *end == '\0' && least <= value && value <= most)
        return value;
    if (rank == 0)
        fprintf(stderr, "%s: %s is '%s'; give a number from %ld to %ld\n", argv[0], name,
                argv[position], least, most);
    MPI_Finalize();
    exit(2);
}

// Where the given rank's share of `count` items begins.
static inline int first_of(int owner, int count) {
    return (int)((long)count * owner / ranks);
}

// Scrambles a number, as a random generator that needs no state.
static inline uint64_t scramble(uint64_t number) {
    number = (number + 1) * 0x9e3779b97f4a7c15;
    return (number ^ number >> 32) * 0x9e3779b97f4a7c15;
}

static inline double random_fraction(uint64_t seed) {
    return (double)(scramble(seed) >> 11) * 0x1p-53;
}

// Large HLS data gets huge pages. Asking for them always keeps the TLB out of comparisons.
static inline void *allocate_huge_pages(size_t bytes) {
    const size_t huge_page = 2 << 20;
    bytes = (bytes + huge_page - 1) / huge_page * huge_page;
    void *pages = aligned_alloc(huge_page, bytes);
    require(pages != NULL, "there is memory for the table");
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

// Reads a line such as "Pss:  12 kB".
static inline long number_after(const char *path, const char *label) {
    FILE *file = fopen(path, "r");
    require(file != NULL, "/proc is readable");
    long number = -1;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            number = strtol(line + strlen(label), NULL, 10);
    fclose(file);
    require(number >= 0, "/proc describes the process");
    return number;
}

// Sums such a line over the job's processes. Ranks that share a process are consecutive, and the
// first of them reads it.
static inline long job_kibibytes(const char *path, const char *label) {
    // Not getpid(), which under hlsrun tells ranks apart.
    int process = (int)number_after("/proc/self/status", "Tgid:"), previous = 0;
    MPI_Sendrecv(&process, 1, MPI_INT, rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL, 0, &previous, 1,
                 MPI_INT, rank > 0 ? rank - 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    long own = process == previous ? 0 : number_after(path, label), sum;
    MPI_Allreduce(&own, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

// The proportional set size charges a page that n processes map 1/n to each.
static inline long job_pss(void) {
    return job_kibibytes("/proc/self/smaps_rollup", "Pss:");
}

// Prints a checksum of every rank's result, bit for bit, and the memory that the job holds.
static inline void report(const void *result, size_t bytes) {
    unsigned long own = (unsigned long)rank, sum;
    for (size_t i = 0; i < bytes; i++)
        own = scramble(own ^ ((const unsigned char *)result)[i]);
    MPI_Allreduce(&own, &sum, 1, MPI_UNSIGNED_LONG, MPI_SUM, MPI_COMM_WORLD);
    long memory = job_pss();
    if (rank == 0)
        printf("checksum %016lx\nmemory %ld KiB\n", sum, memory);
}

// Runs step 0 to warm the caches, then steps 1 to `steps`, and prints the slowest rank's mean.
static inline void run_timed(void (*step)(long number), long steps) {
    step(0);
    MPI_Barrier(MPI_COMM_WORLD);
    double begin = MPI_Wtime();
    for (long number = 1; number <= steps; number++)
        step(number);
    double own = MPI_Wtime() - begin, slowest;
    MPI_Allreduce(&own, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("time %.1f us per step\n", 1e6 * slowest / (double)steps);
}
