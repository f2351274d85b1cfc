// SPDX-License-Identifier: GPL-3.0-or-later
// Invalid arguments and truncation give the standard's error classes.
// ranks: 1
#include "tests/mpi/p2p/world.h"

static unsigned char bytes[20000], room[20000];

static void invalid_arguments(MPI_Comm world) {
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_EQUAL(MPI_ERR_COMM, class_of(MPI_Send(bytes, 1, MPI_BYTE, 0, 0, MPI_COMM_NULL)));
    CHECK_EQUAL(MPI_ERR_COUNT, class_of(MPI_Send(bytes, -1, MPI_BYTE, 0, 0, world)));
    CHECK_EQUAL(MPI_ERR_TYPE, class_of(MPI_Send(bytes, 1, MPI_DATATYPE_NULL, 0, 0, world)));
    CHECK_EQUAL(MPI_ERR_BUFFER, class_of(MPI_Send(NULL, 1, MPI_BYTE, 0, 0, world)));
    CHECK_EQUAL(MPI_ERR_RANK, class_of(MPI_Send(bytes, 1, MPI_BYTE, 1, 0, world)));
    CHECK_EQUAL(MPI_ERR_RANK, class_of(MPI_Send(bytes, 1, MPI_BYTE, MPI_ANY_SOURCE, 0, world)));
    CHECK_EQUAL(MPI_ERR_TAG, class_of(MPI_Send(bytes, 1, MPI_BYTE, 0, MPI_ANY_TAG, world)));
    CHECK_EQUAL(MPI_ERR_RANK, class_of(MPI_Irecv(room, 1, MPI_BYTE, 7, 0, world, &request)));
    CHECK_EQUAL(MPI_ERR_TAG, class_of(MPI_Probe(0, -5, world, MPI_STATUS_IGNORE)));
    CHECK_EQUAL(MPI_ERR_REQUEST, class_of(MPI_Start(&request)));
    CHECK_EQUAL(MPI_ERR_REQUEST, class_of(MPI_Request_free(&request)));
    CHECK_EQUAL(MPI_ERR_BUFFER, class_of(MPI_Bsend(bytes, 10000, MPI_BYTE, 0, 0, world)));
}

static int heard;

static void note_error(MPI_Comm *comm, int *error, ...) {
    (void)comm;
    heard = *error;
}

static void truncation(MPI_Comm world, int length) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    fill_pattern(bytes, length, 1);
    memset(room, 0, sizeof room);
    MPI_Isend(bytes, length, MPI_BYTE, 0, 0, world, &requests[0]);
    MPI_Irecv(room, length - 1, MPI_BYTE, 0, 0, world, &requests[1]);
    heard = MPI_SUCCESS;
    CHECK_EQUAL(MPI_ERR_IN_STATUS, class_of(MPI_Waitall(2, requests, statuses)));
    CHECK_EQUAL(MPI_ERR_TRUNCATE, class_of(statuses[1].MPI_ERROR));
    CHECK_EQUAL(MPI_ERR_TRUNCATE, class_of(heard));
    CHECK_EQUAL(0, room[length - 1]);
    int error =
        MPI_Sendrecv(bytes, length, MPI_BYTE, 0, 1, room, 1, MPI_BYTE, 0, 1, world, statuses);
    CHECK_EQUAL(MPI_ERR_TRUNCATE, class_of(error));
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    invalid_arguments(MPI_COMM_WORLD);
    truncation(MPI_COMM_WORLD, 10);
    truncation(MPI_COMM_WORLD, sizeof bytes);
    return MPI_Finalize();
}
