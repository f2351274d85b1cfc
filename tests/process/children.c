// SPDX-License-Identifier: GPL-3.0-or-later
// system, popen and fork give a child the rank's environment, and the rank the child's status.
// ranks: 4
#include "tests/check.h"

#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static int forks;

static void count_fork(void) {
    forks++;
}

static void *fork_and_exit(void *status) {
    if (fork() == 0)
        _exit(*(int *)status);
    return NULL;
}

// The reader sees the end only if no other rank's child holds the pipe.
static void check_pipe_to_child(int rank) {
    int ends[2], status;
    CHECK_EQUAL(0, pipe(ends));
    MPI_Barrier(MPI_COMM_WORLD);
    if (fork() == 0) {
        close(ends[1]);
        _exit(read(ends[0], &status, 1) == 0 ? rank : 99);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    close(ends[1]);
    CHECK(wait3(&status, 0, NULL) > 0);
    CHECK_EQUAL(rank, WEXITSTATUS(status));
}

static void check_child_of_thread(int rank) {
    pthread_t thread;
    siginfo_t news;
    pthread_create(&thread, NULL, fork_and_exit, &rank);
    pthread_join(thread, NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQUAL(0, waitid(P_ALL, 0, &news, WEXITED));
    CHECK_EQUAL(rank, news.si_status);
    CHECK_EQUAL(-1, wait(NULL));
}

static void hear(int number) {
    (void)number;
}

static void check_interrupted_wait(void) {
    pid_t child = fork();
    if (child == 0)
        pause();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = hear}, NULL);
    ualarm(10000, 10000);
    CHECK(wait(NULL) == -1 && errno == EINTR);
    signal(SIGALRM, hear); // That restarts the call.
    kill(child, SIGKILL);
    CHECK_EQUAL(child, wait(NULL));
    ualarm(0, 0);
}

int main(int argc, char **argv) {
    int rank, status, number;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    setenv("OWN", (char[]){(char)('1' + rank), 0}, 1);
    pthread_atfork(count_fork, NULL, NULL);
    MPI_Barrier(MPI_COMM_WORLD);

    CHECK_EQUAL(rank + 1, WEXITSTATUS(system("exit $OWN")));
    FILE *stream = popen("echo $OWN; exit 9", "r");
    CHECK_EQUAL(1, fscanf(stream, "%d", &number));
    CHECK_EQUAL(rank + 1, number);
    CHECK_EQUAL(9, WEXITSTATUS(pclose(stream)));
    stream = popen("read line; exit $line", "w");
    fprintf(stream, "%d\n", rank);
    CHECK_EQUAL(rank, WEXITSTATUS(pclose(stream)));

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
    check_pipe_to_child(rank);
    check_child_of_thread(rank);
    check_interrupted_wait();
    return MPI_Finalize();
}
