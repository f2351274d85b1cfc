// SPDX-License-Identifier: GPL-3.0-or-later
// What the standard forbids but Open MPI 4 or 5 accepts has the effect that its author meant.
// ranks: 1 3
// hosts: 1+2
#include "tests/mpi/p2p/world.h"

static MPI_Win window;
static int *cells;

static void allocate(void) {
    MPI_Win_allocate(2 * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells,
                     &window);
    cells[0] = cells[1] = -1;
    MPI_Barrier(MPI_COMM_WORLD);
}

static void put_rank(int cell) {
    MPI_Put(&rank, 1, MPI_INT, right, cell, 1, MPI_INT, window);
}

static void expect_left(int cell) {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_sync(window);
    CHECK_EQUAL(left, cells[cell]);
}

static void without_epochs(void) {
    allocate();
    put_rank(0);
    MPI_Win_flush(right, window);
    expect_left(0);
    MPI_Put(NULL, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window);
    put_rank(1);
    MPI_Win_flush_all(window);
    expect_left(1);
    MPI_Win_complete(window);
    MPI_Win_free(&window);
}

static void nested_epochs(void) {
    allocate();
    MPI_Win_lock_all(0, window);
    put_rank(0);
    MPI_Win_fence(0, window);
    expect_left(0);
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window);
    put_rank(1);
    MPI_Win_unlock(right, window);
    expect_left(1);
    MPI_Win_free(&window);
}

static void other_types(void) {
    allocate();
    int expected[] = {rank, -1}, replacement[] = {5, 6}, found[2];
    MPI_Win_lock_all(0, window);
    MPI_Accumulate(&rank, 1, MPI_INT, right, 0, sizeof rank, MPI_BYTE, MPI_REPLACE, window);
    MPI_Compare_and_swap(replacement, expected, found, MPI_2INT, right, 0, window);
    MPI_Win_flush(right, window);
    CHECK_EQUAL(rank, found[0]);
    MPI_Get_accumulate(NULL, 0, MPI_INT, found, sizeof found, MPI_BYTE, right, 0, 2, MPI_INT,
                       MPI_NO_OP, window);
    MPI_Win_unlock_all(window);
    CHECK(found[0] == 5 && found[1] == 6);
    MPI_Win_free(&window);
}

// Each rank gets the lock only because the one before it frees the window.
static void freed_in_an_epoch(void) {
    int sum = 0, one = 1;
    MPI_Win_create(&sum, sizeof sum, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_free(&window);
    CHECK_EQUAL(rank == 0 ? size : 0, sum);

    MPI_Group all;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Win_create(&sum, sizeof sum, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_post(all, 0, window);
    MPI_Win_start(all, 0, window);
    put_rank(0);
    MPI_Win_free(&window);
    CHECK_EQUAL(left, sum);

    allocate();
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_post(all, 0, window);
    MPI_Win_start(all, 0, window);
    MPI_Win_complete(window);
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, MPI_Win_complete(window)); // Open MPI refuses this one.
    MPI_Win_free(&window);
    MPI_Group_free(&all);
}

static void shared_windows(void) {
    MPI_Win_allocate_shared(rank ? 0 : 63, rank ? 1 : 0, MPI_INFO_NULL, MPI_COMM_WORLD, &cells,
                            &window);
    MPI_Win_free(&window);
    MPI_Win_allocate_shared(sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells,
                            &window);
    MPI_Put(&rank, 1, MPI_INT, 0, right, 1, MPI_INT, window);
    expect_left(0);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK_EQUAL(MPI_ERR_RMA_RANGE, MPI_Put(&rank, 1, MPI_INT, 0, size, 1, MPI_INT, window));
    MPI_Win_free(&window);
}

static void empty_attachment(void) {
    int pair[] = {-1, -1};
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_attach(window, pair, sizeof pair);
    MPI_Win_attach(window, &pair[1], 0);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, rank, (MPI_Aint)&pair[1], 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK_EQUAL(rank, pair[1]);
    MPI_Win_detach(window, &pair[1]);
    MPI_Win_free(&window);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    without_epochs();
    nested_epochs();
    other_types();
    freed_in_an_epoch();
    if (is_on_one_node())
        shared_windows();
    empty_attachment();
    return MPI_Finalize();
}
