// SPDX-License-Identifier: GPL-3.0-or-later
// Accumulates between different layouts agree with plain arrays, and those of several ranks on one
// place lose nothing.
// ranks: 1 2 9
// hosts: 1+1 2+1+3
#include "tests/mpi/p2p/world.h"

enum {
    ITEMS = 2500,
    STRIDES = 3,
    ROUNDS = 50
};

static int exposed[STRIDES * ITEMS], model[STRIDES * ITEMS];
static int operands[STRIDES * ITEMS], fetched[STRIDES * ITEMS];
static unsigned long long seed = 1;
static MPI_Win window;

static MPI_Datatype strided(int count, int stride) {
    MPI_Datatype type;
    MPI_Type_vector(count, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static int apply(MPI_Op op, int old, int operand) {
    if (op == MPI_SUM || op == MPI_BXOR)
        return op == MPI_SUM ? old + operand : old ^ operand;
    return op == MPI_REPLACE || (op == MPI_MIN && operand < old) ? operand : old;
}

// Every rank does the same to its neighbour, so one model serves all.
static void random_accumulate(void) {
    MPI_Op op =
        (MPI_Op[]){MPI_SUM, MPI_BXOR, MPI_MIN, MPI_REPLACE, MPI_NO_OP}[random_below(&seed, 5)];
    int count = (int)random_below(&seed, random_below(&seed, 2) ? 5 : ITEMS);
    long start = random_below(&seed, ITEMS - count), strides[3];
    MPI_Datatype types[3];
    for (int i = 0; i < 3; i++)
        types[i] = strided(count, (int)(strides[i] = 1 + random_below(&seed, STRIDES)));
    for (long i = 0; i < count; i++)
        operands[i * strides[0]] = (int)random_below(&seed, 1000) - 500;
    int fetches = op == MPI_NO_OP || random_below(&seed, 2);
    MPI_Win_fence(0, window);
    if (fetches)
        MPI_Get_accumulate(operands, 1, types[0], fetched, 1, types[1], right, start, 1, types[2],
                           op, window);
    else
        MPI_Accumulate(operands, 1, types[0], right, start, 1, types[2], op, window);
    MPI_Win_fence(0, window);
    for (long i = 0; i < count; i++) {
        int *item = &model[start + i * strides[2]];
        CHECK(!fetches || fetched[i * strides[1]] == *item);
        *item = apply(op, *item, operands[i * strides[0]]);
    }
    CHECK(memcmp(model, exposed, sizeof model) == 0);
    for (int i = 0; i < 3; i++)
        MPI_Type_free(&types[i]);
}

static void contend(void) {
    struct {
        short value;
        int place;
    } best = {(short)(30000 - rank / 2), rank}, *found = (void *)&exposed[2];
    memset(exposed, 0, 4 * sizeof *exposed);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, window);
    int tickets = 0, ticket, total;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Fetch_and_op(&(int){1}, &ticket, MPI_INT, 0, 0, MPI_SUM, window);
        for (int guess = -1, seen = 0; guess != seen; MPI_Win_flush(0, window)) {
            guess = seen;
            operands[0] = guess + 1;
            MPI_Compare_and_swap(operands, &guess, &seen, MPI_INT, 0, 1, window);
        }
        tickets += ticket;
    }
    MPI_Accumulate(&best, 1, MPI_SHORT_INT, 0, 2, 1, MPI_SHORT_INT, MPI_MAXLOC, window);
    MPI_Win_unlock_all(window);
    MPI_Allreduce(&tickets, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQUAL(size * ROUNDS * (size * ROUNDS - 1) / 2, total);
    CHECK(rank > 0 || (exposed[1] == size * ROUNDS && found->value == 30000 && found->place == 0));
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Win_create(exposed, sizeof exposed, sizeof *exposed, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    for (int step = 0; step < 200; step++)
        random_accumulate();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    contend();
    MPI_Win_free(&window);
    return MPI_Finalize();
}
