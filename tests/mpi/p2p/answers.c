// SPDX-License-Identifier: GPL-3.0-or-later
// An answer of up to 4 KiB arrives once, whole and in order, and its send returns, whether the rank
// that asked is waiting for it, for another message, or outside MPI.
// ranks: 2
#include "tests/mpi/p2p/world.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_BYTES = 4096,
    QUESTION = 0,
    ANSWER = 1,
    POSTSCRIPT = 2,
};

static unsigned char data[MOST_BYTES];

static void answer(int bytes, unsigned seed) {
    fill_pattern(data, bytes, seed);
    MPI_Recv(NULL, 0, MPI_BYTE, 0, QUESTION, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(data, bytes, MPI_BYTE, 0, ANSWER, MPI_COMM_WORLD);
    memset(data, 0, bytes);
    MPI_Send(&seed, 1, MPI_UNSIGNED, 0, POSTSCRIPT, MPI_COMM_WORLD);
}

static void take_postscript(unsigned seed) {
    unsigned got;
    MPI_Recv(&got, 1, MPI_UNSIGNED, 1, POSTSCRIPT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK_EQUAL(seed, got);
}

static void take_answer(int bytes, unsigned seed) {
    MPI_Status status;
    MPI_Recv(data, MOST_BYTES, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    CHECK(status.MPI_TAG == ANSWER && status.MPI_SOURCE == 1);
    CHECK_EQUAL(bytes, count_of(&status, MPI_BYTE));
    check_pattern(data, bytes, seed);
}

// The delays fall on both sides of the moment when the sender gives up waiting.
static void ask_and_dawdle(void) {
    unsigned long long random = 1;
    for (unsigned seed = 0; seed < 3000; seed++) {
        int bytes = 1 + (int)random_below(&random, MOST_BYTES);
        double delay = 1e-8 * random_below(&random, 400);
        bool takes_postscript_first = random_below(&random, 2);
        if (rank == 1) {
            answer(bytes, seed);
            continue;
        }
        MPI_Send(NULL, 0, MPI_BYTE, 1, QUESTION, MPI_COMM_WORLD);
        for (double end = MPI_Wtime() + delay; MPI_Wtime() < end;) {
        }
        if (takes_postscript_first)
            take_postscript(seed);
        take_answer(bytes, seed);
        if (!takes_postscript_first)
            take_postscript(seed);
    }
}

static void ask_and_leave(void) {
    if (rank == 1) {
        answer(MOST_BYTES, 1);
        close(open("sent", O_WRONLY));
        return;
    }
    CHECK(mkfifo("sent", S_IRWXU) == 0);
    MPI_Send(NULL, 0, MPI_BYTE, 1, QUESTION, MPI_COMM_WORLD);
    close(open("sent", O_RDONLY));
    unlink("sent");
    take_answer(MOST_BYTES, 1);
    take_postscript(1);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    ask_and_dawdle();
    ask_and_leave();
    return MPI_Finalize();
}
