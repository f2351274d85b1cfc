#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank that fails is named, ends the job, and sets the status as under mpirun.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

ulimit -c 0
build_main fail -include sys/syscall.h -fopenmp <<'END'
    int recurse(int depth) { volatile char frame[999]; return frame[0] = recurse(depth + 1) + 1; }
    if (rank == 2) {
        printf("last words");
        fflush(stdout);
        switch (argv[1][0]) {
        case 'c': *(volatile int *)NULL = 1;
        case 'a': abort();
        case 'm': MPI_Abort(MPI_COMM_WORLD, 42);
        case 'e': exit(atoi(argv[2]));
        case 's': recurse(0);
        case 'w': {
#pragma omp parallel num_threads(2)
            if (syscall(SYS_gettid) != getpid())
                recurse(0);
        }
        case 't': kill(getpid(), SIGTERM);
        }
    }
    if (argv[1][0] == 'l') {
        MPI_Finalize();
        if (rank != 2 && sleep(1) == 0)
            puts("finished");
        return rank == 2 ? 7 : 0;
    }
END

ends() {
    expect_status "$1" hlsrun -n 4 ./fail "${@:3}"
    expect_equal "hlsrun: rank 2 $2" "$(head -n 1 err)"
    expect_match 'last words' out
}

ends 139 'was killed by signal 11 (Segmentation fault)' crash
ends 139 'was killed by signal 11 (Segmentation fault)' stack
ends 139 'was killed by signal 11 (Segmentation fault)' worker-stack
ends 134 'was killed by signal 6 (Aborted)' abort
ends 143 'was killed by signal 15 (Terminated)' terminate
ends 42 'called MPI_Abort with error code 42' mpi-abort
ends 1 'exited with status 0 without calling MPI_Finalize' exit 0
ends 9 'exited with status 9 without calling MPI_Finalize' exit 9
ends 7 'exited with status 7' late
expect_equal 3 "$(grep -c finished out)"

cat >early.c <<'END'
#include <mpi.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    if (atoi(getenv("OMPI_COMM_WORLD_RANK")) == 1)
        return atoi(argv[1]);
    MPI_Init(&argc, &argv);
    return MPI_Finalize();
}
END
mpicc.openmpi early.c -o early
expect_status 1 hlsrun -n 2 ./early 0
expect_match 'rank 1 exited without calling MPI_Init' err
expect_status 5 hlsrun -n 2 ./early 5
expect_match 'rank 1 exited with status 5' err
