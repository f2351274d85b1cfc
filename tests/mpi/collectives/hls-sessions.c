// SPDX-License-Identifier: GPL-3.0-or-later
// Collectives on HLS data need no MPI_Init, and outlast the session that came first.
// ranks: 3
#include "tests/check.h"

#include <mpi.h>
#ifndef MPI_SESSION_NULL
#include "mpi-shim/core/mpi-4.h"
#endif

enum {
    COUNT = 100000 // So that a message needs its receiver to poll.
};

static int table[COUNT];
#pragma hls node(table)
static int own[COUNT];

static void reduce(MPI_Comm comm, int size) {
#pragma hls single(table)
    table[0] = table[1] = table[2] = 1;
    MPI_Allreduce(MPI_IN_PLACE, table, 3, MPI_INT, MPI_SUM, comm);
    CHECK_EQUAL(size, table[2]);
}

static void broadcast_with_gaps(MPI_Comm comm, int rank) {
    MPI_Datatype every_other;
    MPI_Request request;
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    MPI_Ibcast(rank == 0 ? (int[]){7, 8, 9} : table, 1, every_other, 0, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&every_other);
    CHECK(rank == 0 || (table[0] == 7 && table[1] != 8 && table[2] == 9));
}

static void receive_while_parked(MPI_Comm comm, int rank) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 1)
        MPI_Irecv(own, COUNT, MPI_INT, 0, 0, comm, &request);
#pragma hls single(table)
    MPI_Ssend(table, COUNT, MPI_INT, 1, 0, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(rank != 1 || own[2] == table[2]);
}

int main(void) {
    MPI_Session sessions[2];
    MPI_Group world;
    MPI_Comm comm;
    int rank, size;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &sessions[0]);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &sessions[1]);
    MPI_Session_finalize(&sessions[0]);
    MPI_Group_from_session_pset(sessions[1], "mpi://WORLD", &world);
    MPI_Comm_create_from_group(world, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&world);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    reduce(comm, size);
    broadcast_with_gaps(comm, rank);
    receive_while_parked(comm, rank);
    MPI_Comm_free(&comm);
    return MPI_Session_finalize(&sessions[1]);
}
