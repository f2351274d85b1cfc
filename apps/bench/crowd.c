// SPDX-License-Identifier: GPL-3.0-or-later
// Any number of ranks, however few the cores: an 8-byte allreduce, a halo exchange round a ring
// with 8 KiB faces, and a barrier.
#include "measure.h"

enum {
    FACE = 1024,
    SIDES = 2
};
static const double BATCH_SECONDS = 1e-2;

static double sum;
static double faces[SIDES][FACE], halos[SIDES][FACE];

static void allreduce(long number) {
    double term = (double)number;
    MPI_Allreduce(&term, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static int neighbour(int side) {
    return (rank + (side ? 1 : ranks - 1)) % ranks;
}

static void exchange_halos(long number) {
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    for (int side = 0; side < SIDES; side++) {
        faces[side][FACE - 1] = (double)(number * ranks + rank);
        MPI_Irecv(halos[side], FACE, MPI_DOUBLE, neighbour(side), !side, MPI_COMM_WORLD,
                  &requests[side]);
    }
    for (int side = 0; side < SIDES; side++)
        MPI_Isend(faces[side], FACE, MPI_DOUBLE, neighbour(side), side, MPI_COMM_WORLD,
                  &requests[SIDES + side]);
    MPI_Waitall(2 * SIDES, requests, statuses);
}

static long measure_crowd(const char *name, void (*step)(long number)) {
    return measure(&(struct trial){name, "-", ranks, 1, step, NULL, false}, BATCH_SECONDS);
}

int main(void) {
    start();
    long last = measure_crowd("crowd-allreduce", allreduce);
    require(sum == (double)(last * ranks), "allreduce");
    last = measure_crowd("crowd-halo", exchange_halos);
    for (int side = 0; side < SIDES; side++)
        require(halos[side][FACE - 1] == (double)(last * ranks + neighbour(side)), "halo exchange");
    measure_crowd("crowd-barrier", barrier_step);
    return MPI_Finalize();
}
