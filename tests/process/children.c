// SPDX-License-Identifier: GPL-3.0-or-later
// system, popen and fork give a child the rank's environment, and the rank the child's status.
// ranks: 4
#include "tests/check.h"

#include <mpi.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static int forks;

static void count_fork(void) {
    forks++;
}

int main(int argc, char **argv) {
    int rank, status, number;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    setenv("OWN", (char[]){(char)('1' + rank), 0}, 1);
    pthread_atfork(count_fork, NULL, NULL);
    MPI_Barrier(MPI_COMM_WORLD);

    CHECK_EQUAL(rank + 1, WEXITSTATUS(system("exit $OWN")));
    FILE *pipe = popen("echo $OWN; exit 9", "r");
    CHECK_EQUAL(1, fscanf(pipe, "%d", &number));
    CHECK_EQUAL(rank + 1, number);
    CHECK_EQUAL(9, WEXITSTATUS(pclose(pipe)));
    pipe = popen("read line; exit $line", "w");
    fprintf(pipe, "%d\n", rank);
    CHECK_EQUAL(rank, WEXITSTATUS(pclose(pipe)));

    for (int executes = 0; executes < 2; executes++) {
        pid_t child = fork();
        if (child == 0 && executes)
            execlp("sh", "sh", "-c", "exit $OWN", NULL);
        if (child == 0)
            exit(rank + 1);
        MPI_Barrier(MPI_COMM_WORLD);
        CHECK_EQUAL(child, wait(&status));
        CHECK_EQUAL(rank + 1, WEXITSTATUS(status));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQUAL(2, forks);
    return MPI_Finalize();
}
