// SPDX-License-Identifier: GPL-3.0-or-later
// What the layer over the site's MPI adds to calls on private buffers. Two jobs differ by more than
// that, so one job takes turns between the layer's functions and the MPI's own. It prints the pair
// of turns with the median ratio, as "library,case,variant,x,microseconds". For two ranks.
#include "apps/app.h"

#include <dlfcn.h>

enum {
    TURNS = 101,
    OPERATIONS = 1024,
    WINDOW = 64
};

#define FOR_EACH_CALL(X) X(Barrier) X(Allreduce) X(Send) X(Recv) X(Isend) X(Irecv) X(Waitall)

struct calls {
#define DECLARE(Name) typeof(MPI_##Name) *(Name);
    FOR_EACH_CALL(DECLARE)
};

struct pair {
    double plain;
    double hls;
};

static double outgoing = 1, incoming[WINDOW];

static void barrier(const struct calls *mpi) {
    for (int i = 0; i < OPERATIONS; i++)
        mpi->Barrier(MPI_COMM_WORLD);
}

static void allreduce(const struct calls *mpi) {
    for (int i = 0; i < OPERATIONS; i++)
        mpi->Allreduce(&outgoing, incoming, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void pass(const struct calls *mpi, int sender) {
    if (rank == sender)
        mpi->Send(&outgoing, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
    else
        mpi->Recv(incoming, 1, MPI_DOUBLE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void ping_pong(const struct calls *mpi) {
    for (int i = 0; i < OPERATIONS; i++)
        pass(mpi, i % 2);
}

static void message_rate(const struct calls *mpi) {
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    for (int done = 0; done < OPERATIONS; done += WINDOW) {
        for (int i = 0; i < WINDOW; i++)
            if (rank == 0)
                mpi->Isend(&outgoing, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[i]);
            else
                mpi->Irecv(&incoming[i], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[i]);
        mpi->Waitall(WINDOW, requests, statuses);
        pass(mpi, 1);
    }
}

static struct calls calls_in(void *library) {
#define LOOK_UP(Name) dlsym(library, "MPI_" #Name),
    return (struct calls){FOR_EACH_CALL(LOOK_UP)};
}

static double time_turn(void (*run)(const struct calls *), const struct calls *mpi) {
    MPI_Barrier(MPI_COMM_WORLD);
    double begin = MPI_Wtime();
    run(mpi);
    return 1e6 * (MPI_Wtime() - begin) / OPERATIONS;
}

static int compare_ratios(const void *left, const void *right) {
    const struct pair *a = left, *b = right;
    double difference = a->hls / a->plain - b->hls / b->plain;
    return (difference > 0) - (difference < 0);
}

static void compare(const char *name, int bytes, void (*run)(const struct calls *)) {
    Dl_info library;
    require(dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &library), "the MPI is a library");
    struct calls own = calls_in(dlopen(library.dli_fname, RTLD_LAZY));
    struct calls layer = calls_in(RTLD_DEFAULT);
    require(own.Send != layer.Send, "the layer is there");
    struct pair pairs[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        if (turn % 2)
            pairs[turn].plain = time_turn(run, &own);
        pairs[turn].hls = time_turn(run, &layer);
        if (turn % 2 == 0)
            pairs[turn].plain = time_turn(run, &own);
    }
    qsort(pairs, TURNS, sizeof *pairs, compare_ratios);
    if (rank == 0)
        printf("plain,layer-%s,-,%d,%.5g\nhls,layer-%s,-,%d,%.5g\n", name, bytes,
               pairs[TURNS / 2].plain, name, bytes, pairs[TURNS / 2].hls);
}

int main(void) {
    start();
    require(ranks == 2, "there are two ranks");
    compare("barrier", 0, barrier);
    compare("allreduce", sizeof outgoing, allreduce);
    require(incoming[0] == 2, "allreduce");
    compare("ping-pong", sizeof outgoing, ping_pong);
    compare("message-rate", sizeof outgoing, message_rate);
    require(rank == 0 || incoming[WINDOW - 1] == 1, "message-rate");
    return MPI_Finalize();
}
