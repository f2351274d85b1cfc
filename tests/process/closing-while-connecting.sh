#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank that closes all its descriptors does not break the connections that another is making.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

need_hosts
mpicc.openmpi -D_GNU_SOURCE -x c - -o program <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int rank = atoi(getenv("OMPI_COMM_WORLD_RANK"));
    MPI_Init(&argc, &argv);
    if (rank == 1)
        mkdir("closing", 0700);
    while (rank == 1 && access("connected", F_OK) != 0)
        for (int descriptor = 3; descriptor < 220; descriptor++)
            close(descriptor);
    while (rank == 0 && access("closing", F_OK) != 0)
        usleep(1000);
    for (int peer = 2; rank < 2 && peer < 9; peer++)
        MPI_Ssend(NULL, 0, MPI_INT, peer, 0, MPI_COMM_WORLD);
    if (rank == 0)
        mkdir("connected", 0700);
    for (int peer = 0; rank >= 2 && peer < 2; peer++)
        MPI_Recv(NULL, 0, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
END
expect_status 0 on_hosts 2+1+1+1+1+1+1+1 ./program
expect_no_output sed '/plm:.sh: Warning: setpgid/d' err # A harmless race in mpirun.
