// SPDX-License-Identifier: GPL-3.0-or-later
// Each collective with HLS data on either side, on communicators of every origin. Each is first
// made on private copies, and must then give the same.
// ranks: 1 4
// hosts: 3+2
// hlsrun: --no-check
// flags: -Wno-stringop-overflow
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>

enum {
    MOST_RANKS = 5,
    BLOCK = 70000, // Longs, so that a reduction has several pieces.
    WORDS = 3 * MOST_RANKS * BLOCK,
};

static long shared[WORDS];
#pragma hls node(shared)
static long own[WORDS], input[WORDS];
static int counts[MOST_RANKS], places[MOST_RANKS], bytes[MOST_RANKS];
static MPI_Datatype types[MOST_RANKS];
static bool blocks;

#define CALL(Name, Iname, ...)                        \
    do {                                              \
        MPI_Request request = MPI_REQUEST_NULL;       \
        if (blocks)                                   \
            MPI_##Name(__VA_ARGS__, comm);            \
        else                                          \
            MPI_##Iname(__VA_ARGS__, comm, &request); \
        complete(&request);                           \
    } while (0)

static void complete(MPI_Request *request) {
    static int turn;
    int is_done = false, which;
    switch (turn++ % 5) {
    case 0:
        MPI_Waitall(1, request, MPI_STATUSES_IGNORE);
        break;
    case 1:
        MPI_Waitany(1, request, &which, MPI_STATUS_IGNORE);
        break;
    case 2:
        MPI_Waitsome(1, request, &is_done, &which, MPI_STATUSES_IGNORE);
        break;
    case 3:
        while (!is_done)
            MPI_Request_get_status(*request, &is_done, MPI_STATUS_IGNORE);
        MPI_Wait(request, MPI_STATUS_IGNORE);
        break;
    default:
        while (!is_done)
            MPI_Testall(1, request, &is_done, MPI_STATUSES_IGNORE);
    }
    CHECK(*request == MPI_REQUEST_NULL);
}

struct part {
    long start, count;
};

// Returns what the rank may then compare. Calls that give each rank a result of its own get `mine`.
static struct part make_call(int number, long *data, int count, MPI_Comm comm) {
    int place, members;
    MPI_Comm_rank(comm, &place);
    MPI_Comm_size(comm, &members);
    struct part all = {0, (long)members * count}, mine = {(long)rank * count, count};
    struct part of_root = {0, place == 0 ? all.count : 0};
    for (int i = 0; i < members; i++) {
        counts[i] = count - i % 2;
        places[i] = (members - 1 - i) * count;
    }
    switch (number) {
    case 0:
        CALL(Gather, Igather, input, count, MPI_LONG, data, count, MPI_LONG, 0);
        return of_root;
    case 1:
        CALL(Allgatherv, Iallgatherv, input, counts[place], MPI_LONG, data, counts, places,
             MPI_LONG);
        return all;
    case 2:
        CALL(Scatterv, Iscatterv, input, counts, places, MPI_LONG, data + mine.start, counts[place],
             MPI_LONG, members - 1);
        return mine;
    case 3:
        CALL(Reduce, Ireduce, place ? data : MPI_IN_PLACE, data, count, MPI_LONG, MPI_SUM, 0);
        return of_root;
    case 4:
        CALL(Allreduce, Iallreduce, MPI_IN_PLACE, data, 3 * count, MPI_LONG, MPI_SUM);
        return (struct part){0, 3L * count + 1};
    case 5:
        CALL(Reduce_scatter, Ireduce_scatter, input, data + mine.start, counts, MPI_LONG, MPI_SUM);
        return mine;
    case 6:
        CALL(Scan, Iscan, data + WORDS - count, data + mine.start, count, MPI_LONG, MPI_SUM);
        return mine;
    case 7: {
        int few = count / MOST_RANKS;
        for (int i = 0; i < members; i++) {
            counts[i] = few;
            bytes[i] = i * few * (int)sizeof(long);
            types[i] = MPI_LONG;
        }
        CALL(Alltoallw, Ialltoallw, input, counts, bytes, types, data + mine.start, counts, bytes,
             types);
        return mine;
    }
    default: {
        MPI_Aint address;
        MPI_Datatype absolute;
        MPI_Get_address(data, &address);
        MPI_Type_create_hindexed_block(2, count, (MPI_Aint[]){address, address + 16L * count},
                                       MPI_LONG, &absolute);
        MPI_Type_commit(&absolute);
        if (place == 0)
            data[0] = data[3L * count - 1] = -5;
        CALL(Bcast, Ibcast, MPI_BOTTOM, 1, absolute, 0);
        MPI_Type_free(&absolute);
        return (struct part){0, 3L * count};
    }
    }
}

static void reset(long *data, int count) {
    for (long i = 0; i <= 3L * MOST_RANKS * count && i < WORDS; i++)
        data[i] = data[WORDS - 1 - i] = 7 + i % 11;
}

static void compare(int count, MPI_Comm comm) {
    for (int number = 0; number < 9; number++, blocks = !blocks) {
        reset(own, count);
#pragma hls single(shared)
        reset(shared, count);
        struct part part = make_call(number, own, count, comm);
        make_call(number, shared, count, comm);
        CHECK(memcmp(own + part.start, shared + part.start, part.count * sizeof(long)) == 0);
    }
}

// Each group broadcasts to the other, whose ranks share with the root or not.
static void broadcast_between_groups(void) {
    MPI_Comm half, comm;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &comm);
    for (int root = 0; root < 2; root++, blocks = !blocks) {
        long value = 40 + root;
        int named = rank == root ? MPI_ROOT : rank % 2 == root ? MPI_PROC_NULL : 0;
        CALL(Bcast, Ibcast, rank == root ? &value : shared, 1, MPI_LONG, named);
        CHECK(named != 0 || shared[0] == value);
#pragma hls barrier(shared)
    }
    MPI_Comm_free(&comm);
    MPI_Comm_free(&half);
}

// Twins are told apart though ranks use them in different orders, and one waits for a message.
static void start_in_any_order(void) {
    MPI_Comm twins[2];
    MPI_Request requests[2];
    MPI_Comm_dup(MPI_COMM_WORLD, &twins[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &twins[1]);
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    long values[] = {1, 100};
    for (int i = 0, twin = rank % 2; i < 2; i++, twin = 1 - twin)
        MPI_Iallreduce(&values[twin], &shared[twin], 1, MPI_LONG, MPI_SUM, twins[twin],
                       &requests[twin]);
    if (rank == 0)
        MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK_EQUAL(size, shared[0]);
    CHECK_EQUAL(100L * size, shared[1]);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    for (long i = 0; i < WORDS; i++)
        input[i] = 1000L * rank + i;
    MPI_Comm comms[4];
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comms[0]);
    MPI_Comm_dup(comms[0], &comms[1]);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 3, &comms[2]);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){0}, false, &comms[3]);
    for (int i = 0; i < 4; i++) {
        compare(i < 2 ? BLOCK : 10, comms[i]);
        MPI_Comm_free(&comms[i]);
    }
    if (size > 1) {
#pragma hls barrier(shared)
        broadcast_between_groups();
        start_in_any_order();
    }
    return MPI_Finalize();
}
