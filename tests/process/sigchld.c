// SPDX-License-Identifier: GPL-3.0-or-later
// Each rank hears of its child's end, though all children end together and while it blocks SIGCHLD.
// ranks: 2 8
// timeout: 30
#include "tests/check.h"

#include <mpi.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t has_heard;

static void hear(int number) {
    has_heard = number;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    sigset_t child_only, before;
    sigemptyset(&child_only);
    sigaddset(&child_only, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_only, &before);
    signal(SIGCHLD, hear);
    for (int round = 0; round < 10; round++) {
        has_heard = 0;
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        CHECK_EQUAL(0, waitid(P_PID, child, &(siginfo_t){0}, WEXITED | WNOWAIT));
        MPI_Barrier(MPI_COMM_WORLD);
        while (!has_heard)
            sigsuspend(&before);
        CHECK_EQUAL(child, waitpid(child, NULL, WNOHANG));
    }
    return MPI_Finalize();
}
