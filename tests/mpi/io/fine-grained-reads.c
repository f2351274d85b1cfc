// SPDX-License-Identifier: GPL-3.0-or-later
// Reading every other integer takes few system calls, and a view that is read may overlap itself.
// ranks: 1
#include "tests/mpi/io/scratch.h"

enum {
    COUNT = 100000
};

static int data[2 * COUNT];

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File file = open_scratch();
    for (int i = 0; i < 2 * COUNT; i++)
        data[i] = i;
    MPI_File_write(file, data, 2 * COUNT, MPI_INT, MPI_STATUS_IGNORE);

    set_view(file, 0, MPI_INT, spaced(MPI_INT, 2 * sizeof(int)), "native");
    long before = system_calls("syscr:");
    MPI_File_read(file, data, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    CHECK(system_calls("syscr:") - before < COUNT / 100);
    for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(2 * i, data[i]);

    MPI_File reader;
    MPI_File_open(MPI_COMM_SELF, SCRATCH, MPI_MODE_RDONLY, MPI_INFO_NULL, &reader);
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    set_view(reader, 0, MPI_INT, spaced(pair, sizeof(int)), "native");
    MPI_File_read(reader, data, 2 * COUNT, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2 * COUNT; i++)
        CHECK_EQUAL((i + 1) / 2, data[i]);
    MPI_Type_free(&pair);
    MPI_File_close(&reader);
    MPI_File_close(&file);
    MPI_Finalize();
}
