// SPDX-License-Identifier: GPL-3.0-or-later
// Partitioned messages, however the two sides cut them, and MPI_Isendrecv.
// ranks: 1 3
// hosts: 1+2
#include "mpi-shim/core/mpi-4.h"
#include "tests/mpi/p2p/world.h"

enum {
    MOST = 120000
};
static int sent[MOST], received[2 * MOST];

static void fill(int count, int round) {
    for (int i = 0; i < count; i++)
        sent[i] = i + 1000 * rank + round;
    memset(received, -1, sizeof received);
}

static void expect(int first, int end, int stride, int round) {
    for (int i = first; i < end; i++)
        CHECK_EQUAL(i + 1000 * left + round, received[i * stride]);
}

// The receiver's items are `width` ints, with a gap after each int.
static void cut(int count, int send_parts, int receive_parts, int width) {
    MPI_Datatype spaced, item;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_contiguous(width, spaced, &item);
    MPI_Type_commit(&item);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Precv_init(received, receive_parts, count / receive_parts / width, item, left, 5,
                   MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Psend_init(sent, send_parts, count / send_parts, MPI_INT, right, 5, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &requests[1]);
    MPI_Type_free(&spaced);
    MPI_Type_free(&item);
    for (int round = 0; round < 3; round++) {
        fill(count, round);
        MPI_Startall(2, requests);
        MPI_Pready_list(1, (int[]){send_parts - 1}, requests[1]);
        MPI_Pready_range(0, send_parts - 2, requests[1]);
        for (int arrived = 0; !arrived;)
            MPI_Parrived(requests[0], 0, &arrived);
        expect(0, count / receive_parts, 2, round);
        MPI_Waitall(2, requests, statuses);
        expect(0, count, 2, round);
        CHECK(statuses[0].MPI_SOURCE == left && statuses[0].MPI_TAG == 5);
        CHECK_EQUAL(count, count_of(&statuses[0], MPI_INT));
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

// A partition arrives before the next is ready, and no ordinary message is taken for it.
static void one_by_one(void) {
    MPI_Request send, receive;
    int arrived, ordinary = -1;
    fill(40, 0);
    MPI_Send(&rank, 1, MPI_INT, right, 5, MPI_COMM_WORLD);
    MPI_Psend_init(sent, 4, 10, MPI_INT, right, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &send);
    MPI_Precv_init(received, 4, 10, MPI_INT, left, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &receive);
    CHECK_EQUAL(MPI_ERR_REQUEST, MPI_Pready(0, send));
    MPI_Start(&send);
    MPI_Start(&receive);
    CHECK_EQUAL(MPI_ERR_ARG, MPI_Pready(4, send));
    CHECK_EQUAL(MPI_ERR_REQUEST, MPI_Pready(0, receive));
    for (int part = 3; part >= 0; part--) {
        MPI_Parrived(receive, part, &arrived);
        CHECK(!arrived);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Pready(part, send);
        CHECK_EQUAL(MPI_ERR_REQUEST, MPI_Pready(part, send));
        while (!arrived)
            MPI_Parrived(receive, part, &arrived);
        expect(10 * part, 40, 1, 0);
    }
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    MPI_Request_free(&send);
    MPI_Request_free(&receive);
    MPI_Recv(&ordinary, 1, MPI_INT, left, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK_EQUAL(left, ordinary);
}

// A pair that is never started leaves nothing for the next, and too much data is an error.
static void unused_and_short(void) {
    MPI_Request send, receive;
    for (int parts = 1; parts <= 2; parts++) {
        MPI_Precv_init(received, 1, 15, MPI_INT, left, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &receive);
        if (parts == 1)
            MPI_Request_free(&receive);
        MPI_Psend_init(sent, parts, 10, MPI_INT, right, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &send);
        if (parts == 1)
            MPI_Request_free(&send);
    }
    fill(20, 0);
    MPI_Start(&send);
    MPI_Start(&receive);
    MPI_Pready_range(0, 1, send);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    CHECK_EQUAL(MPI_ERR_TRUNCATE, MPI_Wait(&receive, MPI_STATUS_IGNORE));
    CHECK_EQUAL(-1, received[15]);
    MPI_Request_free(&send);
    MPI_Request_free(&receive);
}

static void without_a_peer(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Precv_init(received, 2, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Psend_init(sent, 2, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &requests[1]);
    MPI_Startall(2, requests);
    MPI_Pready_range(0, 1, requests[1]);
    MPI_Waitall(2, requests, statuses);
    CHECK_EQUAL(MPI_PROC_NULL, statuses[0].MPI_SOURCE);
}

static void exchanges(int count) {
    MPI_Request request;
    MPI_Status status;
    fill(count, 0);
    MPI_Isendrecv(sent, count, MPI_INT, right, 1, received, MOST, MPI_INT, MPI_ANY_SOURCE, 1,
                  MPI_COMM_WORLD, &request);
    MPI_Wait(&request, &status);
    CHECK(status.MPI_SOURCE == left && count_of(&status, MPI_INT) == count);
    expect(0, count, 1, 0);
    memcpy(received, sent, count * sizeof *sent);
    MPI_Isendrecv_replace(received, count, MPI_INT, right, 2, left, 2, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, &status);
    expect(0, count, 1, 0);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int count = 60; count <= MOST; count *= 2000) {
        cut(count, 1, 1, 1);
        cut(count, 4, 6, 1);
        cut(count, 6, 2, 2);
        cut(count, 30, 4, 3);
        exchanges(count);
    }
    one_by_one();
    unused_and_short();
    without_a_peer();
    return MPI_Finalize();
}
