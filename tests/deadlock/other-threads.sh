#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A thread that may yet call MPI prevents the alarm, and an idle one does not.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >threads.c <<'END'
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
static int rank;
static char way;
static void *send_late(void *unused) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (way == 's')
        sleep(4);
    if (way == 't')
        pthread_cond_timedwait(&never, &lock, &(struct timespec){time(NULL) + 5});
    if (way == 'n')
        pthread_cond_wait(&never, &lock);
    for (int peer = 0; peer < 2; peer++)
        MPI_Send(NULL, 0, MPI_INT, peer, 0, MPI_COMM_WORLD);
    return unused;
}
int main(int argc, char **argv) {
    int provided;
    pthread_t thread;
    way = argv[1][0];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(2)
    omp_get_wtime();
    if (rank == 1)
        pthread_create(&thread, NULL, send_late, NULL);
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        pthread_join(thread, NULL);
    return MPI_Finalize();
}
END
mpicc.openmpi -g -fopenmp threads.c -o threads
hlsrun -n 2 ./threads sleep &
sleeper=$!
hlsrun -n 2 ./threads timed &
timed=$!
if [[ -r /proc/self/syscall ]]; then
    expect_status 1 hlsrun -n 2 ./threads never
    expect_match 'ranks 0-1 wait in MPI_Recv \(threads.c:32\)' err
fi
wait "$sleeper"
wait "$timed"
