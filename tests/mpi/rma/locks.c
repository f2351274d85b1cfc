// SPDX-License-Identifier: GPL-3.0-or-later
// Exclusive locks exclude each other and MPI_Win_lock_all, and atomic operations lose no update.
// ranks: 1 2 5
// hosts: 2+1
#include "tests/mpi/p2p/world.h"

enum {
    ROUNDS = 300
};
enum {
    LOCKED,
    LOCKED_TWIN,
    FETCHED,
    SWAPPED,
    SLOTS
};

static MPI_Win window;

static void increment_under_lock(int target) {
    long values[2];
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window);
    MPI_Get(values, 2, MPI_LONG, target, LOCKED, 2, MPI_LONG, window);
    MPI_Win_flush(target, window);
    for (int i = 0; i < 2; i++) {
        values[i]++;
        MPI_Put(&values[i], 1, MPI_LONG, target, LOCKED + i, 1, MPI_LONG, window);
        MPI_Win_flush(target, window);
    }
    MPI_Win_unlock(target, window);
}

static void increment_atomically(int target) {
    long one = 1, seen, guess = -1, twins[2];
    MPI_Win_lock_all(0, window);
    MPI_Get(twins, 2, MPI_LONG, target, LOCKED, 2, MPI_LONG, window);
    MPI_Fetch_and_op(&one, &seen, MPI_LONG, target, FETCHED, MPI_SUM, window);
    MPI_Win_flush_all(window);
    CHECK_EQUAL(twins[0], twins[1]);
    for (seen = 0; seen != guess;) {
        guess = seen;
        long next = guess + 1;
        MPI_Compare_and_swap(&next, &guess, &seen, MPI_LONG, target, SWAPPED, window);
        MPI_Win_flush_local(target, window);
    }
    MPI_Win_unlock_all(window);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    long *slots;
    MPI_Win_allocate(SLOTS * sizeof *slots, sizeof *slots, MPI_INFO_NULL, MPI_COMM_WORLD, &slots,
                     &window);
    memset(slots, 0, SLOTS * sizeof *slots);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int round = 0; round < ROUNDS * size; round++) {
        increment_under_lock(round % size);
        increment_atomically(round % size);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
    for (int slot = 0; slot < SLOTS; slot++)
        CHECK_EQUAL(ROUNDS * size, slots[slot]);
    MPI_Win_unlock(rank, window);
    MPI_Win_free(&window);
    return MPI_Finalize();
}
