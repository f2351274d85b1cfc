// SPDX-License-Identifier: GPL-3.0-or-later
// A signal for a rank reaches that rank alone, once, at a thread that takes it.
// ranks: 4
// timeout: 60
#include "tests/check.h"

#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int rank;
static sigset_t blocked;
static volatile sig_atomic_t handled, child;
static sem_t called_back;

static void count(int number) {
    handled += number > 0;
}

static void note_child(int number, siginfo_t *details, void *context) {
    child = details->si_pid;
}

static void *wait_for_signal(void *details) {
    CHECK(sigwaitinfo(&blocked, details) > 0);
    return NULL;
}

static siginfo_t taken_by_new_thread(void) {
    siginfo_t details;
    pthread_t thread;
    pthread_create(&thread, NULL, wait_for_signal, &details);
    pthread_join(thread, NULL);
    return details;
}

// The signal is sent before there is a thread to wait for it.
static void check_waiting_threads(void) {
    kill(getpid(), SIGUSR1);
    CHECK_EQUAL(SIGUSR1, taken_by_new_thread().si_signo);
    CHECK_EQUAL(-1, sigtimedwait(&blocked, NULL, &(struct timespec){0}));
    ualarm(20000, 0);
    CHECK_EQUAL(SIGALRM, taken_by_new_thread().si_signo);
}

static void check_other_rank(void) {
    pid_t ids[4] = {0};
    MPI_Allgather(&(pid_t){getpid()}, 1, MPI_INT, ids, 1, MPI_INT, MPI_COMM_WORLD);
    CHECK_EQUAL(0, sigqueue(ids[(rank + 1) % 4], SIGUSR1, (union sigval){rank}));
    siginfo_t details;
    wait_for_signal(&details);
    CHECK(details.si_code == SI_QUEUE && details.si_int == (rank + 3) % 4);
    CHECK_EQUAL(ids[details.si_int], details.si_pid);
}

static pid_t start_child(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    pid_t id = fork();
    if (id == 0)
        _exit(rank + 1);
    return id;
}

static void check_children(void) {
    int descriptor = signalfd(-1, &blocked, 0);
    sigset_t none;
    sigemptyset(&none);
    sigaction(SIGCHLD, &(struct sigaction){.sa_sigaction = note_child, .sa_flags = SA_SIGINFO}, 0);
    for (int round = 0; round < 5; round++) {
        pid_t id = start_child();
        struct signalfd_siginfo record;
        CHECK(TEMP_FAILURE_RETRY(read(descriptor, &record, sizeof record)) == sizeof record);
        CHECK(record.ssi_pid == id && record.ssi_status == rank + 1 && wait(NULL) == id);
        id = start_child();
        while (child != id)
            sigsuspend(&none);
        CHECK_EQUAL(id, wait(NULL));
    }
}

static void call_back(union sigval descriptor) {
    CHECK_EQUAL(sizeof rank, write(descriptor.sival_int, &rank, sizeof rank));
    sem_post(&called_back);
}

static void check_timers(void) {
    int ends[2], number;
    CHECK_EQUAL(0, pipe(ends) | sem_init(&called_back, 0, 0));
    struct sigevent event = {{ends[1]}, .sigev_notify = SIGEV_THREAD};
    event.sigev_notify_function = call_back;
    timer_t timer;
    CHECK_EQUAL(0, timer_create(CLOCK_MONOTONIC, &event, &timer));
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000000}, NULL);
    sem_wait(&called_back);
    CHECK(read(ends[0], &number, sizeof number) > 0 && number == rank);

    // It would kill the others.
    if (rank == 1) {
        signal(SIGPROF, count);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 1000}, NULL);
        while (!handled) {
        }
    }
}

int main(int argc, char **argv) {
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigaddset(&blocked, SIGALRM);
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    check_waiting_threads();
    check_other_rank();
    check_children();
    check_timers();
    return MPI_Finalize();
}
