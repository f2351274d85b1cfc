// SPDX-License-Identifier: GPL-3.0-or-later
// Linked into a program, it counts by other means what `hlsprof record --counters` does, and prints
// "witness FAULTS NANOSECONDS BYTES": summed over the ranks.
#include <mpi.h>
#include <stdio.h>
#include <sys/resource.h>

static long sent;

int MPI_Sendrecv(const void *data, int count, MPI_Datatype type, int to, int tag, void *room,
                 int room_count, MPI_Datatype room_type, int from, int room_tag, MPI_Comm comm,
                 MPI_Status *status) {
    int size;
    PMPI_Type_size(type, &size);
    sent += to == MPI_PROC_NULL ? 0 : (long)count * size;
    return PMPI_Sendrecv(data, count, type, to, tag, room, room_count, room_type, from, room_tag,
                         comm, status);
}

static long nanoseconds_in(const struct rusage *usage) {
    return 1000 * (1000000 * (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
                   usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

// Under hlsrun, getrusage speaks of the calling rank.
int MPI_Finalize(void) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct rusage now;
    getrusage(RUSAGE_SELF, &now);
    long counts[] = {now.ru_minflt, nanoseconds_in(&now), sent};
    PMPI_Allreduce(MPI_IN_PLACE, counts, 3, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("witness %ld %ld %ld\n", counts[0], counts[1], counts[2]);
    return PMPI_Finalize();
}
