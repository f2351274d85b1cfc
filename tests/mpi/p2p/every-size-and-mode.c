// SPDX-License-Identifier: GPL-3.0-or-later
// Messages arrive whole, and write nothing past their end, on both sides of each protocol change.
// ranks: 1 2 3
// hosts: 1+1 1+2+1
#include "tests/mpi/p2p/world.h"

enum {
    LARGEST = (1 << 20) + 77,
    GUARD = 0xa5
};
static unsigned char outgoing[LARGEST], incoming[LARGEST + 1];
static char attached[2 * (LARGEST + MPI_BSEND_OVERHEAD)];

typedef int blocking_send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int request_send(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static void send_in_way(int way, int bytes) {
    static blocking_send *const blocking[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
    static request_send *const immediate[] = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend};
    static request_send *const persistent[] = {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init,
                                               MPI_Rsend_init};
    MPI_Request request = MPI_REQUEST_NULL;
    if (way < 4) {
        blocking[way](outgoing, bytes, MPI_BYTE, right, way, MPI_COMM_WORLD);
    } else if (way < 8) {
        immediate[way % 4](outgoing, bytes, MPI_BYTE, right, way, MPI_COMM_WORLD, &request);
    } else {
        persistent[way % 4](outgoing, bytes, MPI_BYTE, right, way, MPI_COMM_WORLD, &request);
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(way >= 8, request != MPI_REQUEST_NULL);
    if (way >= 8)
        MPI_Request_free(&request);
}

static void pass_right(int way, int bytes) {
    MPI_Request request;
    MPI_Status status;
    fill_pattern(outgoing, bytes, rank + way);
    incoming[bytes] = GUARD;
    MPI_Irecv(incoming, bytes + 1, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Barrier(MPI_COMM_WORLD);
    send_in_way(way, bytes);
    memset(outgoing, 0, bytes);
    MPI_Wait(&request, &status);
    CHECK_EQUAL(left, status.MPI_SOURCE);
    CHECK_EQUAL(way, status.MPI_TAG);
    CHECK_EQUAL(bytes, count_of(&status, MPI_BYTE));
    check_pattern(incoming, bytes, left + way);
    CHECK_EQUAL(GUARD, incoming[bytes]);
}

static void rotate_in_place(int bytes) {
    fill_pattern(incoming, bytes, rank);
    MPI_Sendrecv_replace(incoming, bytes, MPI_BYTE, right, 0, left, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    check_pattern(incoming, bytes, left);
}

int main(void) {
    static const int sizes[] = {0,    1,    8,     32,    33,     96,     97,     4095,
                                4096, 4097, 16383, 16384, 262144, 262145, LARGEST};
    start_world(MPI_THREAD_SINGLE);
    MPI_Buffer_attach(attached, sizeof attached);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (int way = 0; way < 12; way++)
            pass_right(way, sizes[i]);
        rotate_in_place(sizes[i]);
    }
    void *address;
    int attached_size;
    MPI_Buffer_detach(&address, &attached_size);
    CHECK(address == attached && attached_size == sizeof attached);
    return MPI_Finalize();
}
