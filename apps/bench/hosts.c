// SPDX-License-Identifier: GPL-3.0-or-later
// For jobs that span hosts: a ping-pong between ranks 0 and 1 under the given name, or collectives.
//
//     hosts NAME|collectives
#include "measure.h"

#include <unistd.h>

enum {
    LARGE = 1 << 20,
    LARGE_BLOCK = 8 << 10,
    LONGEST_RUN_MICROSECONDS = 500000
};
static const double BATCH_SECONDS = 0.05;

static double outgoing[LARGE / sizeof(double)], incoming[LARGE / sizeof(double)];
static int count;

static void ping_pong(long number) {
    (void)number;
    if (rank == 0)
        MPI_Send(outgoing, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(incoming, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Send(incoming, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static void allreduce(long number) {
    (void)number;
    MPI_Allreduce(outgoing, incoming, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

// The root changes hosts, so that a step cannot begin before the last has arrived.
static void broadcast(long number) {
    (void)number;
    for (int root = 0; root < ranks; root += ranks / 2)
        MPI_Bcast(rank == root ? outgoing : incoming, count, MPI_DOUBLE, root, MPI_COMM_WORLD);
}

static void gather(long number) {
    (void)number;
    for (int root = 0; root < ranks; root += ranks / 2)
        MPI_Gather(outgoing, count, MPI_DOUBLE, incoming, count, MPI_DOUBLE, root, MPI_COMM_WORLD);
}

static void scatter(long number) {
    (void)number;
    for (int root = 0; root < ranks; root += ranks / 2)
        MPI_Scatter(outgoing, count, MPI_DOUBLE, incoming, count, MPI_DOUBLE, root, MPI_COMM_WORLD);
}

static void all_to_all(long number) {
    (void)number;
    MPI_Alltoall(outgoing, count, MPI_DOUBLE, incoming, count, MPI_DOUBLE, MPI_COMM_WORLD);
}

// With one double, and with `most_bytes`.
static void run(const char *name, void (*step)(long number), int operations, double expected,
                int most_bytes) {
    for (int is_large = 0; is_large < 2; is_large++) {
        count = is_large ? most_bytes / (int)sizeof(double) : 1;
        memset(incoming, 0, sizeof incoming);
        measure(&(struct trial){name, "-", count * (long)sizeof(double), operations, .step = step},
                BATCH_SECONDS);
        require(rank > (step != gather) || incoming[count - 1] == expected, name);
    }
}

int main(int argc, char **argv) {
    start();
    require(argc == 2 && ranks > 1, "there are several ranks, and a name is given");
    require(ranks <= LARGE / LARGE_BLOCK, "the blocks of all ranks fit");
    for (size_t i = 0; i < sizeof outgoing / sizeof *outgoing; i++)
        outgoing[i] = 1;
    if (strcmp(argv[1], "collectives") == 0) {
        run("hosts-allreduce", allreduce, 1, ranks, LARGE);
        run("hosts-broadcast", broadcast, 2, 1, LARGE);
        run("hosts-gather", gather, 2, 1, LARGE_BLOCK);
        run("hosts-scatter", scatter, 2, 1, LARGE_BLOCK);
        run("hosts-all-to-all", all_to_all, 1, 1, LARGE_BLOCK);
    } else {
        // A pretend host shares our cores, so its rank must not poll meanwhile.
        MPI_Comm_split(MPI_COMM_WORLD, rank < 2, 0, &timed_ranks);
        if (rank < 2)
            run(argv[1], ping_pong, 2, 1, LARGE);
        else
            usleep(LONGEST_RUN_MICROSECONDS);
    }
    return MPI_Finalize();
}
