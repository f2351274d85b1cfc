// SPDX-License-Identifier: GPL-3.0-or-later
// So many operations are open at once that a cost which grew with their square would not end.
// ranks: 2
// hosts: 1+1
#include "mpi-shim/core/mpi-4.h"
#include "tests/mpi/p2p/world.h"

static int count;
static int *values;
static MPI_Request *requests;

// Rank 1 begins only when rank 0 has started all of its own, and passed as many other messages.
static void start_all(void (*start)(int number), int expected) {
    memset(values, -1, count * sizeof *values);
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        start(i);
    for (int i = 0; rank == 0 && i < count; i++)
        MPI_Sendrecv_replace(NULL, 0, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, 1, 1, MPI_COMM_WORLD);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; i++)
        CHECK_EQUAL(expected, values[i]);
}

static void reduce(int number) {
    MPI_Iallreduce(&size, &values[number], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[number]);
}

static MPI_Comm pair;

static void gather_from_neighbor(int number) {
    MPI_Ineighbor_allgather(&rank, 1, MPI_INT, &values[number], 1, MPI_INT, pair,
                            &requests[number]);
}

static void exchange(int number) {
    MPI_Isendrecv(&rank, 1, MPI_INT, right, 0, &values[number], 1, MPI_INT, left, 0, MPI_COMM_WORLD,
                  &requests[number]);
}

static void pass_partition(int number) {
    MPI_Request *request = &requests[number];
    values[number] = rank == 1 ? 7 : -1;
    if (rank == 1)
        MPI_Psend_init(&values[number], 1, 1, MPI_INT, 0, 0, pair, MPI_INFO_NULL, request);
    else
        MPI_Precv_init(&values[number], 1, 1, MPI_INT, 1, 0, pair, MPI_INFO_NULL, request);
    MPI_Start(request);
    if (rank == 1)
        MPI_Pready(0, *request);
}

// Each has a communicator of its own. They end from the middle, which is polled last.
static void start_persistent(void) {
    enum {
        PERSISTENT = 400
    };
    for (int i = 0; i < PERSISTENT; i++)
        MPI_Allreduce_init(&size, &values[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                           &requests[i]);
    if (rank == 0)
        MPI_Startall(PERSISTENT, requests);
    for (int step = 0; step < PERSISTENT; step++) {
        int i = (step + PERSISTENT / 2) % PERSISTENT;
        if (rank == 1)
            MPI_Start(&requests[i]);
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        CHECK_EQUAL(4, values[i]);
        MPI_Request_free(&requests[i]);
    }
}

static void cancel_in_reverse(void) {
    for (int i = 0; i < count; i++)
        MPI_Issend(&values[i], 1, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[i]);
    for (int i = count; i-- > 0;)
        MPI_Cancel(&requests[i]);
    for (int i = 0; i < count; i++) {
        MPI_Status status;
        int cancelled;
        MPI_Wait(&requests[i], &status);
        MPI_Test_cancelled(&status, &cancelled);
        CHECK(cancelled);
    }
}

static void attach_in_reverse(void) {
    MPI_Win window;
    char *bytes = (char *)values;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (size_t i = count * sizeof *values; i-- > 0;)
        MPI_Win_attach(window, bytes + i, 1);
    for (size_t i = 0; i < count * sizeof *values; i++)
        MPI_Win_detach(window, bytes + i);
    MPI_Win_free(&window);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    count = is_on_one_node() ? 150000 : 10000;
    values = calloc(count, sizeof *values);
    requests = calloc(count, sizeof(MPI_Request));
    MPI_Graph_create(MPI_COMM_WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &pair);
    start_all(reduce, 4);
    start_all(gather_from_neighbor, left);
    start_all(exchange, left);
    start_all(pass_partition, 7);
    start_persistent();
    cancel_in_reverse();
    attach_in_reverse();
    return MPI_Finalize();
}
