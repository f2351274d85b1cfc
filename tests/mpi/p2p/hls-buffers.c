// SPDX-License-Identifier: GPL-3.0-or-later
// A message whose source is its destination copies nothing, even if it was sent eagerly: a copy
// would bring back the old values. Messages also move while their receiver waits at a barrier.
// ranks: 2
#include "tests/mpi/p2p/world.h"

enum {
    COUNT = 20000
};
static int table[COUNT];
#pragma hls node(table)

static int private_copy[COUNT];
static char attached[sizeof table + MPI_BSEND_OVERHEAD];

static void fill(int value) {
#pragma hls single(table)
    for (int i = 0; i < COUNT; i++)
        table[i] = value;
}

static void send_then_overwrite(int count, MPI_Datatype type) {
    fill(1);
    if (rank == 0)
        MPI_Bsend(table, count, type, 1, 0, MPI_COMM_WORLD);
    fill(2);
    MPI_Status status;
    if (rank == 1) {
        MPI_Recv(table, count, type, 0, 0, MPI_COMM_WORLD, &status);
        CHECK_EQUAL(count, count_of(&status, type));
    }
#pragma hls barrier(table)
    for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(2, table[i]);
}

static void receive_while_parked(void) {
    fill(2);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 1)
        MPI_Irecv(private_copy, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
#pragma hls single(table)
    MPI_Ssend(table, COUNT, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(rank == 1 ? 2 : 0, private_copy[COUNT - 1]);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Datatype every_other;
    MPI_Type_vector(10, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    if (!getenv("SITE")) { // The site's MPI delivers what was sent.
        send_then_overwrite(4, MPI_INT);
        send_then_overwrite(3, every_other);
        send_then_overwrite(COUNT, MPI_INT);
    }
    receive_while_parked();
    return MPI_Finalize();
}
