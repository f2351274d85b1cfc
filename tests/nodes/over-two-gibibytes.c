// SPDX-License-Identifier: GPL-3.0-or-later
// A message longer than an int can count crosses the network whole, and without a second copy.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

#include <sys/resource.h>

enum {
    COUNT = (1 << 28) + 1001,
    STEP = 1 << 22,
    KIBIBYTES = COUNT / (1024 / sizeof(long)),
};

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    long *data = calloc(COUNT, sizeof *data);
    MPI_Status status;
    if (rank == 0) {
        for (long i = COUNT - 1; i >= 0; i -= STEP)
            data[i] = i;
        MPI_Send(data, COUNT, MPI_LONG, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(data, COUNT, MPI_LONG, 0, 0, MPI_COMM_WORLD, &status);
        CHECK_EQUAL(COUNT, count_of(&status, MPI_LONG));
        for (long i = COUNT - 1; i >= 0; i -= STEP)
            CHECK_EQUAL(i, data[i]);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    CHECK(is_on_one_node() || usage.ru_maxrss < rank * KIBIBYTES + KIBIBYTES / 2);
    free(data);
    return MPI_Finalize();
}
