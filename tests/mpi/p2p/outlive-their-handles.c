// SPDX-License-Identifier: GPL-3.0-or-later
// Operations finish rightly after their request, datatype and communicator have been freed.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

enum {
    COUNT = 30000
};
static int outgoing[2 * COUNT], incoming[3 * COUNT];

static MPI_Datatype strided(int stride) {
    MPI_Datatype type;
    MPI_Type_vector(COUNT, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    for (int i = 0; i < 2 * COUNT; i++)
        outgoing[i] = i + rank;
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Datatype pairs = strided(2), triples = strided(3);
    MPI_Request send, receive;
    MPI_Isend(outgoing, 1, pairs, right, 0, comm, &send);
    MPI_Irecv(incoming, 1, triples, left, 0, comm, &receive);
    MPI_Request_free(&send);
    MPI_Type_free(&pairs);
    MPI_Type_free(&triples);
    MPI_Comm_free(&comm);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    for (int i = 0; i < 3 * COUNT; i++)
        CHECK_EQUAL(i % 3 ? 0 : i / 3 * 2 + left, incoming[i]);
    return MPI_Finalize();
}
