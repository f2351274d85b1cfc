// SPDX-License-Identifier: GPL-3.0-or-later
// Two ranks that answer each other get every message once, whole and in order, whatever comes
// between the answers, and whether or not an answer is what the receive asks for.
// ranks: 2
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>

enum {
    TURNS = 20000,
    MOST_BYTES = 400,
    MAIN = 1,
    ASIDE = 2,
};

// Most turns are plain, so that the ranks fall into step.
enum twist {
    ASIDE_BEFORE,
    ASIDE_AFTER,
    ASIDE_AFTER_BUT_TAKEN_FIRST,
    ASIDE_ELSEWHERE,
    TOO_LONG,
    SLOW,
    HEARD_LATE,
    PROBED_FIRST,
    HEARD_BY_REQUEST,
    BARRIER_BETWEEN,
    TWISTS_AND_PLAIN_TURNS = 40,
};

static MPI_Comm reversed;
static unsigned char sent[MOST_BYTES], got[MOST_BYTES + 1];

static void dawdle(int bytes) {
    for (double end = MPI_Wtime() + 2e-8 * bytes; MPI_Wtime() < end;) {
    }
}

static void speak(int turn, int bytes, enum twist twist) {
    MPI_Request request = MPI_REQUEST_NULL;
    memset(sent, turn, bytes);
    if (twist == SLOW)
        dawdle(bytes);
    if (twist == ASIDE_BEFORE)
        MPI_Isend(&turn, 1, MPI_INT, right, ASIDE, MPI_COMM_WORLD, &request);
    MPI_Send(sent, bytes, MPI_BYTE, right, MAIN, MPI_COMM_WORLD);
    if (twist == ASIDE_AFTER || twist == ASIDE_AFTER_BUT_TAKEN_FIRST)
        MPI_Send(&turn, 1, MPI_INT, right, ASIDE, MPI_COMM_WORLD);
    if (twist == ASIDE_ELSEWHERE)
        MPI_Send(&turn, 1, MPI_INT, rank, MAIN, reversed);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (twist == BARRIER_BETWEEN)
        MPI_Barrier(MPI_COMM_WORLD);
}

// The message may come while the rank is outside MPI, or in another kind of call.
static int receive(int room, enum twist twist, MPI_Status *status) {
    if (twist >= HEARD_LATE && twist <= BARRIER_BETWEEN)
        dawdle(room / 10);
    if (twist == PROBED_FIRST)
        MPI_Probe(left, MAIN, MPI_COMM_WORLD, status);
    if (twist == BARRIER_BETWEEN)
        MPI_Barrier(MPI_COMM_WORLD);
    if (twist != HEARD_BY_REQUEST)
        return MPI_Recv(got, room, MPI_BYTE, left, MPI_ANY_TAG, MPI_COMM_WORLD, status);
    MPI_Request request;
    MPI_Irecv(got, room, MPI_BYTE, left, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    return MPI_Wait(&request, status);
}

static void hear_aside(int turn, int source, int tag, MPI_Comm comm) {
    int value = -1;
    MPI_Recv(&value, 1, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE);
    CHECK_EQUAL(turn, value);
}

static void hear(int turn, int bytes, enum twist twist) {
    if (twist == ASIDE_BEFORE || twist == ASIDE_AFTER_BUT_TAKEN_FIRST)
        hear_aside(turn, left, twist == ASIDE_BEFORE ? MPI_ANY_TAG : ASIDE, MPI_COMM_WORLD);
    if (twist == ASIDE_ELSEWHERE)
        hear_aside(turn, rank, MAIN, reversed);
    bool is_cut = twist == TOO_LONG && bytes > 0;
    MPI_Status status;
    got[bytes - is_cut] = ~turn;
    int error = receive(is_cut ? bytes - 1 : MOST_BYTES, twist, &status);
    CHECK_EQUAL(is_cut ? MPI_ERR_TRUNCATE : MPI_SUCCESS, error ? class_of(error) : error);
    CHECK(status.MPI_TAG == MAIN && status.MPI_SOURCE == left);
    CHECK(is_cut || count_of(&status, MPI_BYTE) == bytes);
    memset(sent, turn, bytes);
    CHECK(memcmp(sent, got, bytes - is_cut) == 0 && got[bytes - is_cut] == (unsigned char)~turn);
    if (twist == ASIDE_AFTER)
        hear_aside(turn, left, MPI_ANY_TAG, MPI_COMM_WORLD);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    unsigned long long random = 1;
    for (int turn = 0; turn < TURNS; turn++) {
        int bytes = (int)random_below(&random, MOST_BYTES);
        enum twist twist = random_below(&random, TWISTS_AND_PLAIN_TURNS);
        (turn % 2 == rank ? speak : hear)(turn, bytes, twist);
    }
    MPI_Comm_free(&reversed);
    return MPI_Finalize();
}
