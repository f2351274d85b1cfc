// SPDX-License-Identifier: GPL-3.0-or-later
// Barriers and small allreduces of two ranks stay in step when only one rank's buffers allow the
// short cut, and among collectives that a rank may leave early.
// ranks: 2 4
// hlsrun: --topology 'core:4 pu:1'
#include "tests/mpi/p2p/world.h"

enum {
    ROUNDS = 5000,
    MOST_ITEMS = 8
};

static int shared[MOST_ITEMS];
#pragma hls core(shared)

static void add_up(MPI_Comm pair, int round, int count, int *sums) {
    int terms[MOST_ITEMS];
    for (int i = 0; i < count; i++)
        terms[i] = (round + i) * (1 + rank % 2);
    MPI_Request request = MPI_REQUEST_NULL;
    if (round % 3 == 0)
        MPI_Iallreduce(terms, sums, count, MPI_INT, MPI_SUM, pair, &request);
    else
        MPI_Allreduce(terms, sums, count, MPI_INT, MPI_SUM, pair);
    if (round % 2 == 0)
        MPI_Barrier(pair);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        CHECK_EQUAL(3 * (round + i), sums[i]);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm pair;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &pair);
    unsigned long long random = 1;
    for (int round = 0; round < ROUNDS; round++) {
        int own[MOST_ITEMS], root = (int)random_below(&random, 8);
        int count = (int)random_below(&random, MOST_ITEMS + 1);
        add_up(pair, round, count, (int)random_below(&random, 8) == rank % 2 ? shared : own);
        if (root > 1)
            continue;
        int news = rank % 2 == root ? round : -1;
        MPI_Bcast(&news, 1, MPI_INT, root, pair);
        CHECK_EQUAL(round, news);
    }
    MPI_Comm_free(&pair);
    return MPI_Finalize();
}
