// SPDX-License-Identifier: GPL-3.0-or-later
// Parts of concurrent data that are written over zeros reduce as separate copies would.
// ranks: 1 2 5 11
// hosts: 2+3 1+2+2
#include "tests/check.h"

#include <mpi.h>
#include <string.h>

enum {
    COLUMNS = 3,
    MOST = 20000,
};

static int matrix[COLUMNS][MOST], *block;
#pragma hls node(matrix, block) concurrent
static int rank, size, result[MOST];

static void fill(int *values, int count, int sign) {
    for (int i = rank; i < count; i += size)
        values[i] = sign * (i + 1);
}

static void expect(const int *values, int count, int factor) {
    for (int i = 0; i < count; i++)
        CHECK(values[i] == factor * (i + 1));
}

static void clear(void) {
#pragma hls single(block, matrix)
    memset(matrix, 0, sizeof matrix);
}

// Each count takes another method.
static void reduce(int count) {
    for (int column = 0; column < COLUMNS; column++) {
        fill(matrix[column], count, 1);
        MPI_Allreduce(MPI_IN_PLACE, matrix[column], count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        expect(matrix[column], count, 1);
    }
    clear();
    int *values = matrix[1];
    fill(values, count, -1);
    MPI_Allreduce(values, result, count, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    expect(result, count, size > 1 ? 0 : -1);
    MPI_Request request;
    MPI_Iallreduce(values, result, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect(result, count, -1);
    int root = getenv("SITE") ? 0 : size - 1; // MPICH 4.0 reduces in place only to rank 0.
    MPI_Reduce(rank == root ? MPI_IN_PLACE : values, values, count, MPI_INT, MPI_SUM, root,
               MPI_COMM_WORLD);
    MPI_Bcast(values, count, MPI_INT, root, MPI_COMM_WORLD);
    expect(values, count, -1);
    clear();
}

int main(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    reduce(3);
    reduce(200);
    reduce(MOST);

    for (int count = 10; count <= 10000; count *= 1000) {
#pragma hls single(block)
        block = calloc(count, sizeof *block);
        fill(block, count, 1);
#pragma hls single(matrix)
        matrix[0][0] = 0;
        MPI_Allreduce(MPI_IN_PLACE, block, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        expect(block, count, 1);
#pragma hls single(block)
        free(block);
    }

    // Each rank's own part is an ordinary buffer.
    matrix[2][rank] = 1;
    MPI_Scan(&matrix[2][rank], result, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(result[0] == rank + 1);
    // And what no rank has written is there once for each.
#pragma hls single(block)
    *(block = malloc(MOST * sizeof *block)) = 1;
    MPI_Allreduce(MPI_IN_PLACE, block, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(*block == size);
    return MPI_Finalize();
}
