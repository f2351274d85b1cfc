// SPDX-License-Identifier: GPL-3.0-or-later
// Each persistent collective gives what the blocking one does, at every start, although its arrays
// and datatype are gone and the ranks start them in different orders.
// ranks: 1 4
// hosts: 2+1
#include "mpi-shim/core/mpi-4.h"
#include "tests/mpi/p2p/world.h"

enum {
    CALLS = 24,
    MOST_RANKS = 4,
    ROOM = 4 * MOST_RANKS,
};

static int input[ROOM], outputs[2][CALLS][ROOM];
static MPI_Request requests[CALLS];
static MPI_Comm ring;

#define CALL(Name, ...)                                                             \
    do {                                                                            \
        int *out = outputs[persistent][number];                                     \
        if (persistent)                                                             \
            MPI_##Name##_init(__VA_ARGS__, ring, MPI_INFO_NULL, &requests[number]); \
        else                                                                        \
            MPI_##Name(__VA_ARGS__, ring);                                          \
        number++;                                                                   \
    } while (0)

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

static void call_all(int persistent) {
    int number = 0, root = size - 1;
    int counts[MOST_RANKS], starts[MOST_RANKS], offsets[MOST_RANKS];
    MPI_Aint wide_offsets[MOST_RANKS];
    MPI_Datatype type, types[MOST_RANKS];
    MPI_Op op;
    MPI_Type_dup(MPI_INT, &type);
    MPI_Op_create(add, 1, &op);
    for (int i = 0; i < MOST_RANKS; i++) {
        counts[i] = 2;
        starts[i] = 3 * i;
        wide_offsets[i] = offsets[i] = 4 * i * (int)sizeof(int);
        types[i] = type;
    }
    const int *at_root = rank == root ? counts : NULL;
    CALL(Bcast, rank == root ? input : out, 3, type, root);
    CALL(Gather, input, 2, type, out, 2, rank == root ? type : MPI_DATATYPE_NULL, root);
    CALL(Gatherv, input, 2, type, out, at_root, starts, type, root);
    CALL(Scatter, input, 2, type, out, 2, type, root);
    CALL(Scatterv, input, at_root, starts, type, out, 2, type, root);
    CALL(Allgather, input, 2, type, out, 2, type);
    CALL(Allgatherv, input, 2, type, out, counts, starts, type);
    CALL(Alltoall, input, 2, type, out, 2, type);
    CALL(Alltoall, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 2, type);
    CALL(Alltoallv, input, counts, starts, type, out, counts, starts, type);
    CALL(Alltoallw, input, counts, offsets, types, out, counts, offsets, types);
    CALL(Neighbor_allgather, input, 2, type, out, 2, type);
    CALL(Neighbor_allgatherv, input, 2, type, out, counts, starts, type);
    CALL(Neighbor_alltoall, input, 2, type, out, 2, type);
    CALL(Neighbor_alltoallv, input, counts, starts, type, out, counts, starts, type);
    CALL(Neighbor_alltoallw, input, counts, wide_offsets, types, out, counts, wide_offsets, types);
    CALL(Reduce, input, out, 3, type, op, root);
    CALL(Allreduce, input, out, 3, type, op);
    CALL(Scan, input, out, 3, type, op);
    CALL(Exscan, input, out, 3, type, op);
    CALL(Reduce_scatter, input, out, counts, type, op);
    CALL(Reduce_scatter, MPI_IN_PLACE, out, counts, type, op);
    CALL(Reduce_scatter_block, input, out, 2, type, op);
    if (persistent)
        MPI_Barrier_init(ring, MPI_INFO_NULL, &requests[number]);
    CHECK_EQUAL(CALLS - 1, number);
    MPI_Type_free(&type);
    MPI_Op_free(&op);
}

static int errors_heard;

static void count_error(MPI_Comm *comm, int *error, ...) {
    (void)error;
    CHECK(*comm == ring);
    errors_heard++;
}

static void errors_reach_the_handler_once(void) {
    MPI_Errhandler handler;
    MPI_Request request;
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(ring, handler);
    CHECK_EQUAL(MPI_ERR_ROOT,
                MPI_Bcast_init(input, 1, MPI_INT, size, ring, MPI_INFO_NULL, &request));
    MPI_Allreduce_init(input, input, 2, MPI_INT, MPI_SUM, ring, MPI_INFO_NULL, &request);
    CHECK_EQUAL(MPI_ERR_BUFFER, MPI_Start(&request));
    CHECK_EQUAL(2, errors_heard);
    MPI_Request_free(&request);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &ring);
    call_all(1);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < ROOM; i++) {
            input[i] = 100 * rank + i + round;
            for (int call = 0; call < CALLS; call++)
                outputs[0][call][i] = outputs[1][call][i] = -input[i];
        }
        for (int i = 0; i < CALLS; i++)
            MPI_Start(&requests[rank % 2 ? i : CALLS - 1 - i]);
        call_all(0);
        MPI_Waitall(CALLS, requests, MPI_STATUSES_IGNORE);
        for (int call = 0; call < CALLS; call++)
            for (int i = 0; i < ROOM; i++)
                CHECK_EQUAL(outputs[0][call][i], outputs[1][call][i]);
    }
    for (int i = 0; i < CALLS; i++)
        MPI_Request_free(&requests[i]);
    errors_reach_the_handler_once();
    return MPI_Finalize();
}
