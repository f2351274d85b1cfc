// SPDX-License-Identifier: GPL-3.0-or-later
// A rank finds the end of its own stack, and can use all that its limit says, as R expects.
// ranks: 3
#include "tests/check.h"

#include <mpi.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    MEBIBYTE = 1 << 20,
    RAISED_LIMIT = 64 * MEBIBYTE
};

extern void *__libc_stack_end;

static __attribute__((noinline)) void use_stack(size_t size) {
    volatile char block[size];
    for (size_t left = size; left > 0; left -= MIN(left, 4096))
        block[left - 1] = 1;
    CHECK(block[size - 1]);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CHECK((size_t)((char *)__libc_stack_end - (char *)&rank) < MEBIBYTE);

    // The last rank raises nothing, and relies on what it reads.
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = MIN(limit.rlim_max, RAISED_LIMIT);
    if (rank < 2)
        CHECK_EQUAL(0, setrlimit(RLIMIT_STACK, &limit));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 2)
        getrlimit(RLIMIT_STACK, &limit);
    use_stack(MIN(limit.rlim_cur, RAISED_LIMIT) - MEBIBYTE);
    return MPI_Finalize();
}
