// SPDX-License-Identifier: GPL-3.0-or-later
// 100,000 messages wait for their receives, and as many receives for their messages, and each
// pairs with the right one although they come in opposite orders.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

enum {
    PENDING = 100000
};
static int values[PENDING];
static MPI_Request requests[PENDING];

static void send_all(void) {
    for (int tag = 0; tag < PENDING; tag++)
        MPI_Send(&tag, 1, MPI_INT, right, tag, MPI_COMM_WORLD);
}

static void post_in_reverse(void) {
    for (int tag = PENDING - 1; tag >= 0; tag--) {
        values[tag] = -1;
        MPI_Irecv(&values[tag], 1, MPI_INT, tag % 2 ? left : MPI_ANY_SOURCE, tag, MPI_COMM_WORLD,
                  &requests[tag]);
    }
}

static void check_all(void) {
    MPI_Waitall(PENDING, requests, MPI_STATUSES_IGNORE);
    for (int tag = 0; tag < PENDING; tag++)
        CHECK_EQUAL(tag, values[tag]);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    send_all();
    MPI_Probe(left, PENDING - 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    post_in_reverse();
    check_all();

    post_in_reverse();
    MPI_Barrier(MPI_COMM_WORLD);
    send_all();
    check_all();
    return MPI_Finalize();
}
