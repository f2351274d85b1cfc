// SPDX-License-Identifier: GPL-3.0-or-later
// In atomic mode a read never sees parts of two writes, however many runs they have.
// ranks: 3
// hosts: 2+1
#include "tests/mpi/io/scratch.h"

enum {
    COUNT = 500,
    ROUNDS = 100
};

int main(void) {
    start_world(MPI_THREAD_MULTIPLE);
    MPI_File file = open_scratch();
    int atomic, data[COUNT];
    MPI_File_get_atomicity(file, &atomic);
    CHECK(!atomic);
    MPI_File_set_atomicity(file, 1);
    MPI_File_get_atomicity(file, &atomic);
    CHECK(atomic);
    set_view(file, 0, MPI_INT, spaced(MPI_INT, 2 * sizeof(int)), "native");
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++)
            data[i] = round * size + rank;
        MPI_File_write_at(file, 0, data, COUNT, MPI_INT, MPI_STATUS_IGNORE);
        MPI_File_read_at(file, 0, data, COUNT, MPI_INT, MPI_STATUS_IGNORE);
        for (int i = 1; i < COUNT; i++)
            CHECK_EQUAL(data[0], data[i]);
    }
    MPI_File_close(&file);
    MPI_Finalize();
}
