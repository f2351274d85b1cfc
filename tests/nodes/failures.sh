#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A failure on any host ends the whole job and is named. A long wait for a host is no deadlock.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

ulimit -c 0
build_main fail <<'END'
    if (rank == 2) {
        switch (argv[1][0]) {
        case 'c': *(volatile int *)NULL = 1;
        case 'm': MPI_Abort(MPI_COMM_WORLD, 42);
        case 'e': exit(0);
        case 'k': raise(SIGKILL);
        case 's': sleep(4);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (argv[1][0] == 'l')
        return MPI_Finalize() + 7 * (rank == 2);
END

ends() {
    expect_status "$1" on_hosts 2+2 ./fail "$3"
    expect_match "$2" err
}

ends 139 'rank 2 was killed by signal 11' crash
ends 42 'rank 2 called MPI_Abort with error code 42' mpi-abort
ends 1 'rank 2 exited with status 0 without calling MPI_Finalize' exit
ends 137 'on node nodeB exited on' kill
ends 7 'rank 2 exited with status 7' late
expect_status 0 on_hosts 2+2 ./fail slow

cat >early.c <<'END'
#include <mpi.h>
#include <stdlib.h>
int main(void) {
    return atoi(getenv("OMPI_COMM_WORLD_RANK")) == 2 ? 0 : MPI_Init(NULL, NULL) ?: MPI_Finalize();
}
END
mpicc.openmpi early.c -o early
expect_error 'rank 2 exited without calling MPI_Init' on_hosts 2+1 ./early
