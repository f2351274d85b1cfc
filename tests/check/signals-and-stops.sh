#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The check shares SIGSEGV with the ranks, and reports even when the job is stopped.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O1 <<'EOF'
#include <sys/wait.h>
static int flag;
#pragma hls node(flag)
static void leave(int number) {
    MPI_Abort(MPI_COMM_WORLD, number);
}
static void run(void) {
    if (getenv("HANDLE"))
        signal(SIGSEGV, leave), signal(SIGTRAP, leave);
    int status;
    if (fork() == 0)
        _exit(flag = 7);
    wait(&status);
    assert(WEXITSTATUS(status) == 7);
    IN_TURN flag = 1; // ranks 0-1 wrote to 'flag'
    if (rank == 1)
        *(volatile int *)(long)flag = 0;
}
EOF
ulimit -c 0
expect_status "$(crash_status)" hlsrun -n 2 --check ./program
expect_findings
! ranks_are_threads || expect_match 'rank 1 was killed by signal 11' err
HANDLE=1 expect_status 11 hlsrun -n 2 --check ./program
expect_findings
! ranks_are_threads || expect_match 'rank 1 called MPI_Abort' err
