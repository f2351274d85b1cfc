// SPDX-License-Identifier: GPL-3.0-or-later
// Persistent collectives on HLS data give what separate copies would at every start: in any order,
// beside members with private buffers, and however they are completed.
// ranks: 3
// hosts: 2+1
// flags: -Wno-stringop-overflow
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>

#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define INIT(Name, ...) MPIX_##Name##_init(__VA_ARGS__)
#else
#define INIT(Name, ...) MPI_##Name##_init(__VA_ARGS__)
#endif

enum {
    COUNT = 3000,
    MOST_RANKS = 3,
    ROUNDS = 6, // One for each way to complete.
};

enum {
    BCAST,
    IN_PLACE,
    MIXED,
    GATHER,
    BARRIER,
    MESSAGE,
    REQUESTS
};

static int table[COUNT], sums[COUNT], mixed[COUNT], gathered[2 * MOST_RANKS], parts[COUNT];
#pragma hls node(table, sums, mixed, gathered)
#pragma hls node(parts) concurrent

// Returns how many it has completed.
static int complete_some(int way, MPI_Request requests[REQUESTS], int which[REQUESTS]) {
    int done = true;
    for (int i = 0; i < REQUESTS; i++)
        which[i] = i;
    switch (way) {
    case 0:
        MPI_Waitall(REQUESTS, requests, MPI_STATUSES_IGNORE);
        return REQUESTS;
    case 1:
        MPI_Waitany(REQUESTS, requests, which, MPI_STATUS_IGNORE);
        return 1;
    case 2:
        MPI_Waitsome(REQUESTS, requests, &done, which, MPI_STATUSES_IGNORE);
        return done;
    case 3:
        MPI_Testany(REQUESTS, requests, which, &done, MPI_STATUS_IGNORE);
        return done;
#ifndef MPICH_NUMVERSION // It fails there, HLS or not.
    case 4:
        MPI_Testall(REQUESTS, requests, &done, MPI_STATUSES_IGNORE);
        return done ? REQUESTS : 0;
#endif
    default:
        for (int i = 0; i < REQUESTS; i++)
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        return REQUESTS;
    }
}

// MPICH 4.0 would report a collective again and again, if it were left in the list.
static void complete(int way, const MPI_Request requests[REQUESTS]) {
    MPI_Request active[REQUESTS];
    memcpy(active, requests, sizeof active);
    for (int left_over = REQUESTS, which[REQUESTS]; left_over > 0;) {
        int done = complete_some(way, active, which);
        CHECK(done != MPI_UNDEFINED);
        for (int i = 0; i < done; i++, left_over--) {
            CHECK(which[i] != MPI_UNDEFINED);
            CHECK(active[which[i]] ==
                  (which[i] == MESSAGE ? MPI_REQUEST_NULL : requests[which[i]]));
            active[which[i]] = MPI_REQUEST_NULL;
        }
    }
}

static void start_again_and_again(void) {
    static int own[COUNT], result[COUNT];
    int *output = rank == 1 ? result : mixed, got;
    MPI_Request requests[REQUESTS];
    MPI_Datatype spaced;
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    INIT(Bcast, rank == size - 1 ? own : table, COUNT, MPI_INT, size - 1, comm, MPI_INFO_NULL,
         &requests[BCAST]);
    INIT(Allreduce, MPI_IN_PLACE, sums, COUNT, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL,
         &requests[IN_PLACE]);
    INIT(Allreduce, own, output, COUNT, MPI_INT, MPI_MAX, comm, MPI_INFO_NULL, &requests[MIXED]);
    INIT(Allgather, own, 1, MPI_INT, gathered, 1, spaced, comm, MPI_INFO_NULL, &requests[GATHER]);
    INIT(Barrier, comm, MPI_INFO_NULL, &requests[BARRIER]);
    for (int round = 0; round < ROUNDS; round++) {
#pragma hls single(sums)
        for (int i = 0; i < COUNT; i++)
            sums[i] = round + i;
        for (int i = 0; i < COUNT; i++)
            own[i] = 10 * rank + round + i;
        if (round % 2)
            MPI_Startall(MESSAGE, requests);
        for (int i = 0; round % 2 == 0 && i < MESSAGE; i++)
            MPI_Start(&requests[rank % 2 ? i : MESSAGE - 1 - i]);
        MPI_Irecv(&got, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[MESSAGE]);
        MPI_Send(&round, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
        complete(round, requests);
        CHECK_EQUAL(round, got);
        for (int i = COUNT - 1; i >= 0; i--) {
            CHECK(rank == size - 1 || table[i] == 10 * (size - 1) + round + i);
            CHECK_EQUAL(size * (round + i), sums[i]);
            CHECK_EQUAL(10 * (size - 1) + round + i, output[i]);
        }
        for (int i = 0; i < 2 * size; i++)
            CHECK_EQUAL(i % 2 ? 0 : 5 * i + round, gathered[i]);
    }
    for (int i = 0; i < MESSAGE; i++)
        MPI_Request_free(&requests[i]);
    MPI_Type_free(&spaced);
    MPI_Comm_free(&comm);
}

static void sum_parts(void) {
    MPI_Request request;
    INIT(Allreduce, MPI_IN_PLACE, parts, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
         &request);
    for (int round = 1; round <= 2; round++) {
#pragma hls single(parts)
        memset(parts, 0, sizeof parts);
        for (int i = rank * COUNT / size; i < (rank + 1) * COUNT / size; i++)
            parts[i] = round + i;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < COUNT; i++)
            CHECK_EQUAL(round + i, parts[i]);
    }
    MPI_Request_free(&request);
}

// Only `concurrent` data could hold parts, so this call has nobody to wait for.
static void reduce_without_waiting(void) {
    MPI_Request request;
    int sum;
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Iallreduce(sums, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(size * sums[0], sum);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    start_again_and_again();
    sum_parts();
    reduce_without_waiting();
    return MPI_Finalize();
}
