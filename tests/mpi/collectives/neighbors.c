// SPDX-License-Identifier: GPL-3.0-or-later
// Neighbourhood collectives on grids, where both neighbours may be one rank or none, and on a graph
// with a doubled edge.
// ranks: 1 2 3 9
// hosts: 2+3+1
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>

enum {
    MOST_ITEMS = 3000,
    MOST_EDGES = 4
};

// Block n comes from block `their_blocks[n]` of rank `sources[n]`.
struct edges {
    int count;
    int sources[MOST_EDGES], their_blocks[MOST_EDGES];
};

static int in[MOST_EDGES * MOST_ITEMS], out[MOST_EDGES * MOST_ITEMS];

#define CALL(name, ...)                              \
    (blocks ? MPI_Neighbor_##name(__VA_ARGS__, comm) \
            : MPI_Ineighbor_##name(__VA_ARGS__, comm, &request))

static void exchange(MPI_Comm comm, int form, bool blocks, int count) {
    int counts[] = {count, count, count, count}, places[] = {0, count, 2 * count, 3 * count};
    MPI_Aint bytes[] = {0, 4L * count, 8L * count, 12L * count};
    MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    MPI_Request request = MPI_REQUEST_NULL;
    if (form == 0)
        CALL(allgather, in, count, MPI_INT, out, count, MPI_INT);
    else if (form == 1)
        CALL(allgatherv, in, count, MPI_INT, out, counts, places, MPI_INT);
    else if (form == 2)
        CALL(alltoall, in, count, MPI_INT, out, count, MPI_INT);
    else if (form == 3)
        CALL(alltoallv, in, counts, places, MPI_INT, out, counts, places, MPI_INT);
    else
        CALL(alltoallw, in, counts, bytes, types, out, counts, bytes, types);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void check_all_forms(MPI_Comm comm, struct edges edges) {
    for (int step = 0; step < 20; step++) {
        int form = step % 5, count = step < 10 ? 2 : MOST_ITEMS;
        memset(out, -1, sizeof out);
        exchange(comm, form, step / 5 % 2, count);
        for (int i = 0; i < edges.count * count; i++) {
            int source = edges.sources[i / count];
            int item = (form < 2 ? 0 : edges.their_blocks[i / count]) * count + i % count;
            CHECK_EQUAL(source == MPI_PROC_NULL ? -1 : source << 16 | item, out[i]);
        }
    }
    MPI_Comm_free(&comm);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    for (int i = 0; i < MOST_EDGES * MOST_ITEMS; i++)
        in[i] = rank << 16 | i;
    MPI_Comm comm;
    for (int wraps = 0; wraps < 4; wraps++) {
        int shape[2] = {0};
        MPI_Dims_create(size, 2, shape);
        MPI_Cart_create(MPI_COMM_WORLD, 2, shape, (int[]){wraps & 1, wraps >> 1}, false, &comm);
        struct edges edges = {4, .their_blocks = {1, 0, 3, 2}};
        MPI_Cart_shift(comm, 0, 1, &edges.sources[0], &edges.sources[1]);
        MPI_Cart_shift(comm, 1, 1, &edges.sources[2], &edges.sources[3]);
        check_all_forms(comm, edges);
    }
    struct edges edges = {3, {left, left, rank}, {0, 1, 2}};
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 3, edges.sources, (int[]){1, 1, 1}, 3,
                                   (int[]){right, right, rank}, (int[]){1, 1, 1}, MPI_INFO_NULL,
                                   false, &comm);
    check_all_forms(comm, edges);
    return MPI_Finalize();
}
