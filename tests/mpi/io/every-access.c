// SPDX-License-Identifier: GPL-3.0-or-later
// Each call that reads or writes at an offset or the rank's own pointer, through interleaved views.
// ranks: 1 3
// hosts: 1+2
#include "tests/mpi/io/scratch.h"

enum {
    FORMS = 10,
    AT_POINTER_FORMS = 5,
    COUNT = 3
};

// A macro, because the reads and the writes differ only in their verb.
#define ACCESS_IN_FORM(verb)                                                     \
    static int verb##_in_form(int form, MPI_File file, int *data) {              \
        MPI_Status status;                                                       \
        MPI_Request request = MPI_REQUEST_NULL;                                  \
        MPI_Offset at = form * COUNT;                                            \
        if (form == 0)                                                           \
            MPI_File_##verb(file, data, COUNT, MPI_INT, &status);                \
        if (form == 1)                                                           \
            MPI_File_i##verb(file, data, COUNT, MPI_INT, &request);              \
        if (form == 2)                                                           \
            MPI_File_##verb##_all(file, data, COUNT, MPI_INT, &status);          \
        if (form == 3)                                                           \
            MPI_File_i##verb##_all(file, data, COUNT, MPI_INT, &request);        \
        if (form == 4) {                                                         \
            MPI_File_##verb##_all_begin(file, data, COUNT, MPI_INT);             \
            MPI_File_##verb##_all_end(file, data, &status);                      \
        }                                                                        \
        if (form == 5)                                                           \
            MPI_File_##verb##_at(file, at, data, COUNT, MPI_INT, &status);       \
        if (form == 6)                                                           \
            MPI_File_i##verb##_at(file, at, data, COUNT, MPI_INT, &request);     \
        if (form == 7)                                                           \
            MPI_File_##verb##_at_all(file, at, data, COUNT, MPI_INT, &status);   \
        if (form == 8)                                                           \
            MPI_File_i##verb##_at_all(file, at, data, COUNT, MPI_INT, &request); \
        if (form == 9) {                                                         \
            MPI_File_##verb##_at_all_begin(file, at, data, COUNT, MPI_INT);      \
            MPI_File_##verb##_at_all_end(file, data, &status);                   \
        }                                                                        \
        if (request != MPI_REQUEST_NULL)                                         \
            MPI_Wait(&request, &status);                                         \
        return count_of(&status, MPI_INT);                                       \
    }

ACCESS_IN_FORM(read)
ACCESS_IN_FORM(write)

// Were starting one to wait for the other ranks, these two orders would deadlock.
static void collectives_start_alone(MPI_File file) {
    MPI_Request request;
    int value;
    if (rank == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_iread_at_all(file, 1, &value, 1, MPI_INT, &request);
    if (rank != 0)
        MPI_Barrier(MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(size + rank, value);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File file = open_scratch();
    MPI_Offset unit = sizeof(int);
    set_view(file, rank * unit, MPI_INT, spaced(MPI_INT, size * unit), "native");
    int data[COUNT];
    for (int form = 0; form < FORMS; form++) {
        for (int i = 0; i < COUNT; i++)
            data[i] = (form * COUNT + i) * size + rank;
        CHECK_EQUAL(COUNT, write_in_form(form, file, data));
    }
    CHECK_EQUAL(AT_POINTER_FORMS * COUNT, query(MPI_File_get_position, file));
    settle(file);

    int all[FORMS * COUNT * size + 1];
    CHECK_EQUAL(sizeof all - sizeof(int), read_directly(all, sizeof all));
    for (int i = 0; i < FORMS * COUNT * size; i++)
        CHECK_EQUAL(i, all[i]);

    MPI_File_seek(file, -AT_POINTER_FORMS * COUNT, MPI_SEEK_CUR);
    for (int form = 0; form < FORMS; form++) {
        CHECK_EQUAL(COUNT, read_in_form(form, file, data));
        for (int i = 0; i < COUNT; i++)
            CHECK_EQUAL((form * COUNT + i) * size + rank, data[i]);
    }
    collectives_start_alone(file);
    MPI_File_close(&file);
    MPI_Finalize();
}
