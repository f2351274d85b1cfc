// SPDX-License-Identifier: GPL-3.0-or-later
// A cancelled receive or synchronous send leaves no trace, and a matched one goes through.
// Open MPI itself cannot cancel sends.
// ranks: 1 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

static int cancel_and_wait(MPI_Request *request) {
    int cancelled;
    MPI_Status status;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    return cancelled;
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    int first = -1, second = -1, stale = -2;
    MPI_Request requests[3];
    MPI_Irecv(&first, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&second, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[1]);
    CHECK(cancel_and_wait(&requests[0]));
    MPI_Issend(&stale, 1, MPI_INT, right, 1, MPI_COMM_WORLD, &requests[2]);
    CHECK(cancel_and_wait(&requests[2]));
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_Issend(&rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[2]);
    CHECK(!cancel_and_wait(&requests[2]));
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    CHECK(first == -1 && second == left);

    MPI_Sendrecv(&rank, 1, MPI_INT, right, 1, &first, 1, MPI_INT, left, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    CHECK_EQUAL(left, first);
    return MPI_Finalize();
}
