// SPDX-License-Identifier: GPL-3.0-or-later
// An empty part of a shared window is NULL if the parts may lie apart, as under Open MPI.
// ranks: 2 3
#include "tests/mpi/p2p/world.h"

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "alloc_shared_noncontig", "true");
    char *base;
    MPI_Win window;
    MPI_Win_allocate_shared(rank == 1 ? 0 : 24, 1, info, MPI_COMM_WORLD, &base, &window);
    for (int member = 0; member < size; member++) {
        MPI_Aint bytes;
        int unit;
        MPI_Win_shared_query(window, member, &bytes, &unit, &base);
        CHECK_EQUAL(member == 1, bytes == 0);
        CHECK_EQUAL(member == 1, base == NULL);
    }
    MPI_Win_free(&window);
    MPI_Info_free(&info);
    return MPI_Finalize();
}
