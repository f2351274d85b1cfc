// SPDX-License-Identifier: GPL-3.0-or-later
// A merged read, and a partitioned message, may each fill a rank's part of HLS data.
// ranks: 3
// hosts: 2+1
#include "mpi-shim/core/mpi-4.h"
#include "tests/mpi/io/scratch.h"

enum {
    COUNT = 60000
};

static int own[COUNT], parts[2][3][COUNT];
#pragma hls node(parts) concurrent

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    for (int i = 0; i < COUNT; i++)
        own[i] = i * size + rank;
    MPI_File file = open_scratch();
    set_view(file, 4L * rank, MPI_INT, spaced(MPI_INT, size * sizeof(int)), "native");
    MPI_File_write_at_all(file, 0, own, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, parts[0][rank], COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    MPI_Request requests[2];
    MPI_Precv_init(parts[1][rank], 1, COUNT, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Psend_init(own, 2, COUNT / 2, MPI_INT, right, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &requests[1]);
    MPI_Startall(2, requests);
    MPI_Pready_range(0, 1, requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQUAL(i * size + rank, parts[0][rank][i]);
        CHECK_EQUAL(i * size + left, parts[1][rank][i]);
    }
    return MPI_Finalize();
}
