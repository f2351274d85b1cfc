// SPDX-License-Identifier: GPL-3.0-or-later
// Matching with many receives pending: rank 1 posts one per tag, and rank 0 sends the tags in
// reverse, which is the worst order for a list. Two ranks.
//
//     pending MESSAGES
#include "measure.h"

static int count;
static int *values;
static MPI_Request *requests;

static void match_in_reverse(long number) {
    for (int tag = 0; rank == 1 && tag < count; tag++)
        MPI_Irecv(&values[tag], 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[tag]);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int tag = count - 1; rank == 0 && tag >= 0; tag--)
        MPI_Send(&(int){tag + (int)number}, 1, MPI_INT, 1, tag, MPI_COMM_WORLD);
    for (int tag = 0; rank == 1 && tag < count; tag++)
        MPI_Wait(&requests[tag], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    start();
    count = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    require(ranks == 2 && count > 0, "there are 2 ranks and a number of messages");
    values = calloc(count, sizeof *values);
    requests = calloc(count, sizeof(MPI_Request));
    require(values && requests, "there is memory for the requests");
    long last =
        measure(&(struct trial){"pending", "-", count, count, match_in_reverse, NULL, false}, 0);
    for (int tag = 0; rank == 1 && tag < count; tag++)
        require(values[tag] == tag + last, "pending");
    return MPI_Finalize();
}
