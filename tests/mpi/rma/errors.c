// SPDX-License-Identifier: GPL-3.0-or-later
// Stray accesses, bad arguments and calls outside their epoch are refused with the right class.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

static int cells[4], value;

static int put(MPI_Win window, int target, MPI_Aint displacement) {
    return class_of(MPI_Put(&value, 1, MPI_INT, target, displacement, 1, MPI_INT, window));
}

// A target on another node is heard of only at the next synchronisation.
static int put_and_flush(MPI_Win window, MPI_Aint displacement) {
    return put(window, right, displacement) ?: class_of(MPI_Win_flush(right, window));
}

static void outside_epochs(MPI_Win window) {
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, put(window, right, 0));
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, class_of(MPI_Win_unlock(right, window)));
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, class_of(MPI_Win_flush(right, window)));
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, class_of(MPI_Win_wait(window)));
    CHECK_EQUAL(MPI_ERR_LOCKTYPE, class_of(MPI_Win_lock(99, right, 0, window)));
    CHECK_EQUAL(MPI_ERR_ASSERT, class_of(MPI_Win_fence(MPI_MODE_NOCHECK, window)));
    CHECK_EQUAL(MPI_ERR_RMA_FLAVOR, class_of(MPI_Win_attach(window, cells, 1)));
}

static void inside_a_lock(MPI_Win window) {
    float real = 0;
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window);
    CHECK_EQUAL(MPI_SUCCESS, put_and_flush(window, 3));
    CHECK_EQUAL(MPI_ERR_RMA_RANGE, put_and_flush(window, 4));
    CHECK_EQUAL(MPI_ERR_RMA_RANGE, put_and_flush(window, 1L << 62));
    CHECK_EQUAL(MPI_ERR_DISP, put_and_flush(window, -1));
    static int many[1 << 16];
    CHECK_EQUAL(MPI_ERR_RMA_RANGE,
                class_of(MPI_Put(many, 1 << 16, MPI_INT, right, 0, 1 << 16, MPI_INT, window)
                             ?: MPI_Win_flush(right, window)));
    CHECK_EQUAL(MPI_ERR_RANK, put(window, size, 0));
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, put(window, rank, 0));
    CHECK_EQUAL(MPI_ERR_TYPE, class_of(MPI_Accumulate(&real, 1, MPI_FLOAT, right, 0, 1, MPI_INT,
                                                      MPI_SUM, window)));
    CHECK_EQUAL(MPI_ERR_OP, class_of(MPI_Accumulate(&real, 1, MPI_FLOAT, right, 0, 1, MPI_FLOAT,
                                                    MPI_BAND, window)));
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, class_of(MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window)));
    MPI_Win_unlock(right, window);
}

static void unattached_memory(void) {
    MPI_Win window;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_attach(window, &cells[1], 2 * sizeof(int));
    CHECK_EQUAL(MPI_ERR_RMA_ATTACH, class_of(MPI_Win_attach(window, cells, sizeof cells)));
    CHECK_EQUAL(MPI_ERR_RMA_RANGE, class_of(MPI_Win_detach(window, cells)));
    MPI_Win_fence(0, window);
    for (int i = 0; i < 4; i++)
        CHECK_EQUAL(i % 3 ? MPI_SUCCESS : MPI_ERR_RMA_RANGE,
                    put(window, rank, (MPI_Aint)&cells[i]));
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    MPI_Win window;
    CHECK_EQUAL(MPI_ERR_SIZE,
                class_of(MPI_Win_create(cells, -1, 1, MPI_INFO_NULL, world, &window)));
    CHECK_EQUAL(MPI_ERR_DISP, class_of(MPI_Win_create(cells, 1, 0, MPI_INFO_NULL, world, &window)));
    CHECK_EQUAL(MPI_ERR_WIN, put(MPI_WIN_NULL, right, 0));
    void *base;
    MPI_Aint too_much = rank == 1 ? 1L << 60 : 8;
    CHECK_EQUAL(MPI_ERR_NO_MEM,
                class_of(MPI_Win_allocate(too_much, 1, MPI_INFO_NULL, world, &base, &window)));
    CHECK_EQUAL(
        is_on_one_node() ? MPI_ERR_NO_MEM : MPI_ERR_RMA_SHARED,
        class_of(MPI_Win_allocate_shared(too_much, 1, MPI_INFO_NULL, world, &base, &window)));
    MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, world, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    outside_epochs(window);
    inside_a_lock(window);
    MPI_Win_free(&window);
    unattached_memory();
    return MPI_Finalize();
}
