// SPDX-License-Identifier: GPL-3.0-or-later
// A reduction of parts that does not block returns before the other ranks have written theirs, and
// goes on while its rank is in other calls.
// ranks: 3
// hosts: 2+1
// timeout: 30
#include "tests/mpi/p2p/world.h"

#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#endif

enum {
    COUNT = 3000
};

static int parts[COUNT];
#pragma hls node(parts) concurrent

enum blocker {
    RECEIVE,
    SEND,
    SWAP,
    PROBE,
    POLL,
    BLOCKER_COUNT,
};

static void signal_to(int target, int tag) {
    MPI_Ssend(&tag, 1, MPI_INT, target, tag, MPI_COMM_WORLD);
}

static void await_signal(int source, int tag) {
    MPI_Recv(&(int){0}, 1, MPI_INT, source, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Rank 0 stays in the call until rank 1 has come here.
static void block(enum blocker blocker) {
    if (blocker == SWAP)
        MPI_Sendrecv(&rank, 1, MPI_INT, !rank, 1, &(int){0}, 1, MPI_INT, !rank, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    if (rank == 0 && blocker == PROBE)
        MPI_Probe(1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int is_found = rank != 0 || blocker != POLL; !is_found;)
        MPI_Iprobe(1, 1, MPI_COMM_WORLD, &is_found, MPI_STATUS_IGNORE);
    if (blocker != SWAP)
        (rank == (blocker != SEND) ? signal_to : await_signal)(!rank, 1);
}

// Rank 1 begins only after rank 0 has started both reductions.
static void reduce(enum blocker blocker, MPI_Request persistent) {
#pragma hls single(parts)
    memset(parts, 0, sizeof parts);
    if (rank == 1)
        await_signal(0, 0);
    for (int i = rank; i < COUNT; i += size)
        parts[i] = i + 1;
    int largest;
    MPI_Request requests[2] = {persistent};
    if (persistent != MPI_REQUEST_NULL)
        MPI_Start(&requests[0]);
    else
        MPI_Iallreduce(MPI_IN_PLACE, parts, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[0]);
    MPI_Iallreduce(&rank, &largest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &requests[1]);
    if (rank == 0) {
        signal_to(1, 0);
        block(blocker);
    }
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    if (rank == 1)
        block(blocker);
    CHECK_EQUAL(size - 1, largest);
    for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(i + 1, parts[i]);
}

// Calls that come after it on the communicator stay after it.
static void keep_order(void) {
#pragma hls single(parts)
    memset(parts, 0, sizeof parts);
    if (rank == 1)
        await_signal(0, 0);
    parts[rank] = 1;
    int sums[3], root = rank;
    MPI_Request requests[3];
    MPI_Comm twin;
    MPI_Iallreduce(parts, sums, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[0]);
    if (rank == 0)
        signal_to(1, 0);
    MPI_Ibcast(&root, 1, MPI_INT, 2, MPI_COMM_WORLD, &requests[1]);
    MPI_Comm_idup(MPI_COMM_WORLD, &twin, &requests[2]);
    for (int i = 0; i < 3; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    CHECK(root == 2 && sums[0] == 1 && sums[1] == 1 && sums[2] == 1);
    MPI_Comm_free(&twin);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    for (enum blocker blocker = 0; blocker < BLOCKER_COUNT; blocker++)
        reduce(blocker, MPI_REQUEST_NULL);
    MPI_Request persistent;
    MPI_Allreduce_init(MPI_IN_PLACE, parts, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &persistent);
    reduce(RECEIVE, persistent);
    reduce(SEND, persistent);
    MPI_Request_free(&persistent);
    keep_order();
    return MPI_Finalize();
}
