// SPDX-License-Identifier: GPL-3.0-or-later
// The wait and test calls on pending, complete, inactive and null requests.
// ranks: 1
#include "tests/mpi/p2p/world.h"

static void send_self(int tag) {
    MPI_Send(&tag, 1, MPI_INT, 0, tag, MPI_COMM_SELF);
}

static void nothing_active(MPI_Request requests[3]) {
    int index = 0, flag = 0, indices[3];
    MPI_Status status;
    MPI_Waitany(3, requests, &index, &status);
    CHECK(index == MPI_UNDEFINED && status.MPI_SOURCE == MPI_ANY_SOURCE);
    CHECK(status.MPI_TAG == MPI_ANY_TAG && count_of(&status, MPI_INT) == 0);
    MPI_Testany(3, requests, &index, &flag, &status);
    CHECK(flag && index == MPI_UNDEFINED);
    MPI_Waitsome(3, requests, &index, indices, MPI_STATUSES_IGNORE);
    CHECK_EQUAL(MPI_UNDEFINED, index);
}

static void nothing_complete(MPI_Request requests[3]) {
    int index = 0, flag = 1, indices[3];
    MPI_Test(&requests[1], &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    MPI_Testany(3, requests, &index, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag && index == MPI_UNDEFINED);
    MPI_Testsome(3, requests, &index, indices, MPI_STATUSES_IGNORE);
    CHECK_EQUAL(0, index);
}

static void one_at_a_time(void) {
    int values[3], flag = 0, found, indices[3];
    MPI_Status statuses[3];
    MPI_Request requests[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Recv_init(&values[1], 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[1]);
    nothing_active(requests);
    MPI_Startall(1, &requests[1]);
    MPI_Irecv(&values[2], 1, MPI_INT, 0, 2, MPI_COMM_SELF, &requests[2]);
    nothing_complete(requests);

    send_self(2);
    while (!flag)
        MPI_Request_get_status(requests[2], &flag, &statuses[0]);
    CHECK_EQUAL(2, statuses[0].MPI_TAG);
    MPI_Testall(3, requests, &flag, statuses);
    CHECK(!flag && requests[2] != MPI_REQUEST_NULL);
    MPI_Waitsome(3, requests, &found, indices, statuses);
    CHECK(found == 1 && indices[0] == 2 && values[2] == 2 && requests[2] == MPI_REQUEST_NULL);

    send_self(1);
    MPI_Waitall(3, requests, statuses);
    CHECK(values[1] == 1 && statuses[1].MPI_TAG == 1 && statuses[2].MPI_TAG == MPI_ANY_TAG);
    nothing_active(requests);
    MPI_Request_free(&requests[1]);
}

static void no_process(void) {
    int value = 5, flag = 0;
    MPI_Status status;
    MPI_Message message;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                         &status);
    CHECK(value == 5 && status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
    MPI_Improbe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &flag, &message, &status);
    CHECK(flag && message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    CHECK(message == MPI_MESSAGE_NULL && status.MPI_SOURCE == MPI_PROC_NULL);
    MPI_Iprobe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &flag, &status);
    CHECK(!flag);
}

static int query(void *calls, MPI_Status *status) {
    *(int *)calls += 1;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, 3);
}

static int release(void *calls) {
    *(int *)calls += 10;
    return MPI_SUCCESS;
}

static int cancel(void *calls, int complete) {
    *(int *)calls += complete ? 1000 : 100;
    return MPI_SUCCESS;
}

static void generalized(void) {
    int calls = 0, flag;
    MPI_Request request;
    MPI_Status status;
    MPI_Grequest_start(query, release, cancel, &calls, &request);
    MPI_Test(&request, &flag, &status);
    MPI_Cancel(&request);
    CHECK(!flag && calls == 100);
    CHECK(MPI_Request_f2c(MPI_Request_c2f(request)) == request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    CHECK(calls == 111 && count_of(&status, MPI_INT) == 3);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    one_at_a_time();
    no_process();
    generalized();
    return MPI_Finalize();
}
