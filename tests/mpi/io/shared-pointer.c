// SPDX-License-Identifier: GPL-3.0-or-later
// Shared accesses never collide, ordered ones follow the ranks, and sequential views follow both.
// ranks: 1 4
// hosts: 2+2 2+1+1
#include "tests/mpi/io/scratch.h"

enum {
    RECORDS = 200
};

static void unordered(MPI_File file) {
    for (int i = 0; i < RECORDS; i += 2) {
        int values[] = {rank * RECORDS + i, rank * RECORDS + i + 1};
        MPI_Request request;
        MPI_File_write_shared(file, &values[0], 1, MPI_INT, MPI_STATUS_IGNORE);
        MPI_File_iwrite_shared(file, &values[1], 1, MPI_INT, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    settle(file);
    CHECK_EQUAL(size * RECORDS, query(MPI_File_get_position_shared, file));
    CHECK_EQUAL(0, query(MPI_File_get_position, file));
    MPI_File_seek_shared(file, -size * RECORDS, MPI_SEEK_END);
    int seen[size * RECORDS];
    memset(seen, 0, sizeof seen);
    for (int i = 0; i < RECORDS; i += 2) {
        int values[2];
        MPI_Request request;
        MPI_File_read_shared(file, &values[0], 1, MPI_INT, MPI_STATUS_IGNORE);
        MPI_File_iread_shared(file, &values[1], 1, MPI_INT, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        seen[values[0]]++;
        seen[values[1]]++;
    }
    MPI_Allreduce(MPI_IN_PLACE, seen, size * RECORDS, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < size * RECORDS; i++)
        CHECK_EQUAL(1, seen[i]);
}

// Rank r moves r values, twice, so that the file counts upwards.
static void ordered(MPI_File file) {
    int total = size * (size - 1) / 2, first = rank * (rank - 1) / 2;
    int values[2][size], all[2 * total + 1];
    MPI_Status status;
    for (int i = 0; i < 2 * rank; i++)
        values[i % 2][i / 2] = i % 2 * total + first + i / 2;
    MPI_File_set_size(file, 0);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, values[0], rank, MPI_INT, &status);
    MPI_File_write_ordered_begin(file, values[1], rank, MPI_INT);
    MPI_File_write_ordered_end(file, values[1], &status);
    settle(file);
    CHECK_EQUAL(2 * total * sizeof(int), read_directly(all, sizeof all));
    for (int i = 0; i < 2 * total; i++)
        CHECK_EQUAL(i, all[i]);

    MPI_File_seek_shared(file, -2 * total, MPI_SEEK_CUR);
    MPI_File_read_ordered(file, all, rank, MPI_INT, &status);
    CHECK(memcmp(all, values[0], rank * sizeof(int)) == 0);
    MPI_File_read_ordered_begin(file, all, rank, MPI_INT);
    MPI_File_read_ordered_end(file, all, &status);
    CHECK_EQUAL(rank, count_of(&status, MPI_INT));
    CHECK(memcmp(all, values[1], rank * sizeof(int)) == 0);
}

static void sequential(void) {
    MPI_File file;
    int mode = MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_SEQUENTIAL | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_WORLD, "tape", mode, MPI_INFO_NULL, &file);
    MPI_File_write_ordered(file, "abc", 3, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);
    CHECK_EQUAL(size * (3 + sizeof(int)), query(MPI_File_get_size, file));
    CHECK_EQUAL(MPI_ERR_UNSUPPORTED_OPERATION, class_of(MPI_File_seek(file, 0, MPI_SEEK_SET)));
    MPI_File_close(&file);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File file = open_scratch();
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    unordered(file);
    ordered(file);
    MPI_File_close(&file);
    sequential();
    MPI_Finalize();
}
