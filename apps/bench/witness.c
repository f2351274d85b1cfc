// SPDX-License-Identifier: GPL-3.0-or-later
// Linked into a program, it counts by other means what `hlsprof record --counters` does, and prints
// "witness FAULTS NANOSECONDS BYTES": of the process since the ranks began, and sent by all ranks.
#include <mpi.h>
#include <stdio.h>
#include <sys/resource.h>

static long sent;
static struct rusage at_start;

__attribute__((constructor)) static void note_start(void) {
    getrusage(RUSAGE_SELF, &at_start);
}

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

int MPI_Finalize(void) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Allreduce(MPI_IN_PLACE, &sent, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    long first[] = {at_start.ru_minflt, nanoseconds_in(&at_start)};
    PMPI_Allreduce(MPI_IN_PLACE, first, 2, MPI_LONG, MPI_MIN, MPI_COMM_WORLD);
    struct rusage now;
    getrusage(RUSAGE_SELF, &now);
    if (rank == 0)
        printf("witness %ld %ld %ld\n", now.ru_minflt - first[0], nanoseconds_in(&now) - first[1],
               sent);
    return PMPI_Finalize();
}
