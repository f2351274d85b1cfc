#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A signal from outside reaches every rank that wants it, in time to save its work, as under mpirun.
# One that ends the job is named.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >saver.c <<'END'
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>
static sigset_t set;
static void hear(int number) {}
static void *await(void *unused) { sigwait(&set, &(int){0}); return NULL; }
int main(int argc, char **argv) {
    int rank;
    sigset_t before;
    sigemptyset(&set);
    sigaddset(&set, argv[1][0] == 's' ? SIGUSR1 : SIGTERM);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int saves = strcmp(argv[1], "none") && (strcmp(argv[1], "root") || rank == 0);
    if (saves)
        pthread_sigmask(SIG_BLOCK, &set, &before), signal(SIGTERM, hear);
    int descriptor = strcmp(argv[1], "signalfd") ? -1 : signalfd(-1, &set, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        fclose(fopen("ready", "w"));
    while (!saves)
        pause();
    pthread_t thread;
    if (descriptor >= 0)
        read(descriptor, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo));
    else if (argv[1][0] == 's')
        pthread_create(&thread, NULL, await, NULL), pthread_join(thread, NULL);
    else
        sigsuspend(&before);
    usleep(100000);
    fclose(fopen((char[]){'c', '.', '0' + rank, 0}, "w"));
    if (strcmp(argv[1], "root") == 0)
        _exit(0);
    return MPI_Finalize();
}
END
mpicc.openmpi -w saver.c -o saver -pthread

# expect_end WAY SIGNAL STATUS CHECKPOINTS
expect_end() {
    local -i job status=0
    rm -f ready c.*
    env --default-signal hlsrun -n 4 ./saver "$1" 2>err &
    job=$!
    until [[ -e ready ]]; do sleep 0.02; done
    kill "-$2" $job
    wait $job || status=$?
    expect_equal "$*" "$1 $2 $status $(find . -name 'c.*' | wc -l)"
}

ulimit -c 0
expect_end all TERM 0 4
expect_end root TERM 143 1
expect_end sigwait USR1 0 4
expect_end signalfd USR1 0 4
expect_end all INT 130 4
expect_end all HUP 129 4
expect_equal 'hlsrun: the job was killed by signal 1 (Hangup)' "$(cat err)"
expect_end none XCPU 152 0
expect_match '^hlsrun: the job was killed by signal 24 ' err

build_main broken <<'END'
    int ends[2];
    if (rank == 1 && pipe(ends) == 0 && close(ends[0]) == 0)
        return write(ends[1], "", 1);
END
expect_status 141 env --default-signal hlsrun -n 2 ./broken
expect_match '^hlsrun: rank 1 was killed by signal 13 ' err
