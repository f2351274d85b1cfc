#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# exit and STOP end one rank, after its own handlers and destructors.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >leave.c <<'END'
#include <err.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static int rank;
static FILE *log_file;
static void first(void) { fputs(" first", log_file); }
static void second(int status, void *text) { fprintf(log_file, " %s%d", (char *)text, status); }
__attribute__((destructor)) static void last(void) { fputs(" last", log_file); }
static void *linger(void *unused) { usleep(200000); fputs(" thread", log_file); return unused; }
static void *leave(void *unused) { exit(0); }
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    log_file = fopen((char[]){'0' + rank, 0}, "w");
    atexit(first);
    on_exit(second, "second");
    MPI_Finalize();
    pthread_t thread;
    switch (rank) {
    case 0: exit(0);
    case 1: errx(0, "leaving");
    case 2: _exit(0);
    case 3: pthread_create(&thread, NULL, linger, NULL); pthread_exit(NULL);
    case 5: pthread_create(&thread, NULL, leave, NULL); sleep(1); puts("still running");
    case 4: sleep(2);
    }
    linger(NULL);
}
END
mpicc.openmpi leave.c -o leave
expect_status 0 hlsrun -n 6 ./leave
expect_equal 'leave: leaving' "$(cat out err)"
usual=' second0 first last'
expect_equal "$usual,$usual,, thread$usual, thread$usual,$usual" "$(paste -d, 0 1 2 3 4 5)"

cat >stop.f90 <<'END'
use mpi
integer :: rank, error
call MPI_Init(error)
call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
write (10 + rank, '(i0)') rank
call MPI_Finalize(error)
if (rank == 0) stop
call sleep(1)
print '(a,i0)', 'late ', rank
if (rank == 2) stop 4
end
END
mpif90.openmpi stop.f90 -o stop
expect_status 4 hlsrun -n 3 ./stop
expect_equal 'late 1,late 2' "$(sort out | paste -sd,)"
expect_equal 0,1,2 "$(paste -d, fort.10 fort.11 fort.12)"
