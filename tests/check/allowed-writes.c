// SPDX-License-Identifier: GPL-3.0-or-later
// Initialisers, regions with their threads, and MPI calls may write HLS data.
// ranks: 1 2 5
// hosts: 2+3
// flags: -fopenmp
// hlsrun: --check
#include "tests/check.h"

#include <mpi.h>

enum {
    COUNT = 300000
};

static int table[COUNT], *first = table, *block, size;
#pragma hls node(table, first, block, size)
static int own[COUNT];

static void expect_all(const int *values, int expected) {
    for (int i = 0; i < COUNT; i++)
        CHECK(values[i] == expected);
#pragma hls barrier(table)
}

static void fill(int *values, int value) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < COUNT; i++)
        values[i] = value;
}

int main(void) {
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#pragma hls single(block)
    fill(block = malloc(sizeof own), 1);
    expect_all(block, 1);
#pragma hls single(table) nowait
    fill(first, 2);
#pragma hls barrier(table)
    expect_all(table, 2);

    fill(own, 3);
    MPI_Allreduce(own, table, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    expect_all(table, 3 * size);

    MPI_Allgather(own, COUNT / 5, MPI_INT, block, COUNT / 5, MPI_INT, MPI_COMM_WORLD);
    CHECK(block[COUNT / 5 * size - 1] == 3);
    MPI_Reduce(own, table, COUNT, MPI_INT, MPI_MAX, size - 1, MPI_COMM_WORLD);
    MPI_Bcast(table, COUNT, MPI_INT, size - 1, MPI_COMM_WORLD);
    expect_all(table, 3);
#pragma hls single(table)
    fill(table, 4);

    // The message moves while its receiver waits at the barrier.
    MPI_Comm node;
    int place, node_size;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_size(node, &node_size);
    int is_last_on_node = place + 1 == node_size;
    MPI_Request request = MPI_REQUEST_NULL;
    if (place == 0)
        MPI_Irecv(block, COUNT, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    if (is_last_on_node)
        MPI_Send(own, COUNT, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
#pragma hls barrier(table)
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    expect_all(block, 3);

    MPI_Win window;
    MPI_Win_create(table, sizeof table, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (is_last_on_node)
        MPI_Put(own, COUNT, MPI_INT, (rank + 1) % size, 0, COUNT, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    expect_all(table, 3);
    return MPI_Finalize();
}
