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
    WRITE_FILE,
    READ_FILE,
    SET_VIEW,
    BLOCKER_COUNT,
};

static MPI_File file;

static void signal_to(int target, int tag) {
    MPI_Ssend(&tag, 1, MPI_INT, target, tag, MPI_COMM_WORLD);
}

static void await_signal(int source, int tag) {
    MPI_Recv(&(int){0}, 1, MPI_INT, source, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void swap_with_nobody(void) {
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, &(int){0}, 1, MPI_INT, MPI_PROC_NULL, 0,
                 MPI_COMM_WORLD, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
}

static void use_file(enum blocker blocker) {
    int number = -1;
    if (blocker == WRITE_FILE)
        MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    if (blocker == READ_FILE)
        MPI_File_read_at_all(file, rank * (int)sizeof rank, &number, 1, MPI_INT, MPI_STATUS_IGNORE);
    if (blocker == SET_VIEW)
        MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    CHECK_EQUAL(blocker == READ_FILE ? rank : -1, number);
}

// Rank 0 stays in the call until rank 1 has come here.
static void block(enum blocker blocker) {
    if (blocker >= WRITE_FILE) {
        use_file(blocker);
        return;
    }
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
        swap_with_nobody();
        signal_to(1, 0);
        block(blocker);
    }
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    if (rank == 1 || (rank == 2 && blocker >= WRITE_FILE))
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

enum input {
    ALL_PARTS,
    FIRST_PARTS,
    OWN_PART,
    UNWRITTEN,
};

static void meet(MPI_Comm comm) {
    MPI_Barrier(comm);
}

static void meet_in_file(MPI_Comm comm) {
    (void)comm;
    MPI_File_set_size(file, 0);
}

// Rank 0 goes on only after a collective of its own.
static void meet_alone(MPI_Comm comm) {
    if (rank > 0) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        return;
    }
    MPI_Barrier(MPI_COMM_SELF);
    for (int other = 1; other < size; other++)
        MPI_Send(NULL, 0, MPI_INT, other, 0, comm);
}

static void meet_through_third(MPI_Comm comm) {
    MPI_Comm pair;
    MPI_Group all, two;
    MPI_Comm_group(comm, &all);
    for (int other = 0; other < 2; other++) {
        if (rank != other && rank != 2)
            continue;
        MPI_Group_incl(all, 2, (int[]){other, 2}, &two);
        MPI_Comm_create_group(comm, two, other, &pair);
        MPI_Barrier(pair);
        MPI_Comm_free(&pair);
        MPI_Group_free(&two);
    }
    MPI_Group_free(&all);
}

// The others start the reduction only after a collective that rank 0 comes to with it under way.
static void overtake(enum input input, void (*collective)(MPI_Comm), MPI_Comm comm) {
#pragma hls single(parts)
    memset(parts, 0, sizeof parts);
    if (rank > 0)
        collective(comm);
    if (input != UNWRITTEN)
        parts[rank] = rank + 1;
    static int sums[COUNT];
    MPI_Request request;
    MPI_Iallreduce(input == OWN_PART ? &parts[rank] : parts, sums, input == ALL_PARTS ? COUNT : 1,
                   MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    if (rank == 0)
        collective(comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(input == OWN_PART ? 6 : input != UNWRITTEN, sums[0]);
    CHECK(input != ALL_PARTS || (sums[1] == 2 && sums[2] == 3));
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File_open(MPI_COMM_WORLD, "ranks", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    for (enum blocker blocker = 0; blocker < BLOCKER_COUNT; blocker++)
        reduce(blocker, MPI_REQUEST_NULL);
    MPI_Request persistent;
    MPI_Allreduce_init(MPI_IN_PLACE, parts, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &persistent);
    reduce(RECEIVE, persistent);
    reduce(SEND, persistent);
    MPI_Request_free(&persistent);
    keep_order();
    MPI_Comm other;
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    overtake(ALL_PARTS, meet, other);
    overtake(OWN_PART, meet, other);
    overtake(FIRST_PARTS, meet_in_file, other);
    overtake(FIRST_PARTS, meet_alone, other);
    MPI_File_close(&file);
    overtake(UNWRITTEN, meet_through_third, other);
    overtake(ALL_PARTS, meet_through_third, other);
    MPI_Comm_free(&other);
    return MPI_Finalize();
}
