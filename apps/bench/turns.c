// SPDX-License-Identifier: GPL-3.0-or-later
// Compares builds of itself on calls with private buffers. The machine's speed drifts by more than
// they differ, so their jobs run together and take turns of about a millisecond, in a ring of named
// pipes. The first passes its time on, and each prints its median ratio to that. For two ranks.
//
//     turns POSITION JOBS    in a folder whose pipes turn-POSITION-RANK the caller keeps open
#include "apps/app.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    TURNS = 41,
    OPERATIONS = 1024,
    WINDOW = 64,
    LARGEST_PADDING = 64 << 10,
};

static int shared; // So that the checks are at work.
#pragma hls node(shared)

static double outgoing = 1, incoming[WINDOW];
static int position, own_pipe, next_pipe;

static void barrier(void) {
    for (int i = 0; i < OPERATIONS; i++)
        MPI_Barrier(MPI_COMM_WORLD);
}

static void allreduce(void) {
    for (int i = 0; i < OPERATIONS; i++)
        MPI_Allreduce(&outgoing, incoming, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void pass(int sender) {
    if (rank == sender)
        MPI_Send(&outgoing, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(incoming, 1, MPI_DOUBLE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void ping_pong(void) {
    for (int i = 0; i < OPERATIONS; i++)
        pass(i % 2);
}

static void message_rate(void) {
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    for (int done = 0; done < OPERATIONS; done += WINDOW) {
        for (int i = 0; i < WINDOW; i++)
            if (rank == 0)
                MPI_Isend(&outgoing, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[i]);
            else
                MPI_Irecv(&incoming[i], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Waitall(WINDOW, requests, statuses);
        pass(1);
    }
}

static int open_pipe(int job) {
    char name[64];
    snprintf(name, sizeof name, "turn-%d-%d", job, rank);
    int file = open(name, O_RDWR);
    require(file >= 0, "the pipes are there");
    return file;
}

static double await_turn(void) {
    double seconds;
    require(read(own_pipe, &seconds, sizeof seconds) == sizeof seconds, "the turn comes");
    return seconds;
}

static void pass_turn(double seconds) {
    require(write(next_pipe, &seconds, sizeof seconds) == sizeof seconds, "the turn goes on");
}

// The first run brings back what the other jobs have pushed out of the caches.
static double take_turn(void (*run)(void)) {
    double reference = await_turn();
    run();
    MPI_Barrier(MPI_COMM_WORLD);
    double begin = MPI_Wtime();
    run();
    double seconds = MPI_Wtime() - begin;
    reference = position == 0 ? seconds : reference;
    pass_turn(reference);
    return seconds / reference;
}

static int compare_ratios(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static void compare(const char *name, int bytes, void (*run)(void)) {
    double ratios[TURNS];
    for (int turn = 0; turn < TURNS; turn++)
        ratios[turn] = take_turn(run);
    qsort(ratios, TURNS, sizeof *ratios, compare_ratios);
    if (rank == 0)
        printf("turns-%s,-,%d,%.5g\n", name, bytes, ratios[TURNS / 2]);
}

// Where the MPI's objects lie in their lines and pages matters by some percent, and would be the
// same in each run of a build.
static void shift_heap(void) {
    static void *volatile padding;
    padding = malloc(scramble(getpid()) % LARGEST_PADDING);
    require(padding != NULL, "there is memory");
}

int main(int argc, char **argv) {
    shift_heap();
    start();
    require(ranks == 2 && argc == 3, "there are two ranks, a position and a number of jobs");
    position = (int)strtol(argv[1], NULL, 10);
    int jobs = (int)strtol(argv[2], NULL, 10);
    own_pipe = open_pipe(position);
    next_pipe = open_pipe((position + 1) % jobs);
    if (position == jobs - 1)
        pass_turn(0);
    require(shared == 0, "the HLS variable");
    take_turn(barrier); // Until all jobs have started.
    compare("barrier", 0, barrier);
    compare("allreduce", sizeof outgoing, allreduce);
    require(incoming[0] == 2, "allreduce");
    compare("ping-pong", sizeof outgoing, ping_pong);
    compare("message-rate", sizeof outgoing, message_rate);
    require(rank == 0 || incoming[WINDOW - 1] == 1, "message-rate");
    pass_turn(await_turn()); // Until all have finished.
    return MPI_Finalize();
}
