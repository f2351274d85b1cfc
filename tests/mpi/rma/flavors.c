// SPDX-License-Identifier: GPL-3.0-or-later
// Shared and dynamic windows, and what a window tells about itself.
// ranks: 1 2 4
// hosts: 1+3
#include "tests/mpi/p2p/world.h"

static void *attribute(MPI_Win window, int keyval) {
    void *value;
    int found;
    MPI_Win_get_attr(window, keyval, &value, &found);
    CHECK(found);
    return value;
}

// Rank r contributes r elements, which lie end to end.
static void shared(void) {
    int *mine, *start, *theirs, unit;
    MPI_Aint bytes;
    MPI_Win window;
    MPI_Win_allocate_shared(rank * (MPI_Aint)sizeof(int), sizeof(int), MPI_INFO_NULL,
                            MPI_COMM_WORLD, &mine, &window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < rank; i++)
        mine[i] = rank;
    MPI_Win_fence(0, window);
    MPI_Win_shared_query(window, MPI_PROC_NULL, &bytes, &unit, &start);
    CHECK_EQUAL(size > 1 ? sizeof(int) : 0, bytes);
    for (int owner = 1; owner < size; owner++) {
        MPI_Win_shared_query(window, owner, &bytes, &unit, &theirs);
        CHECK(theirs == start + owner * (owner - 1) / 2 && unit == sizeof(int));
        CHECK_EQUAL(owner, theirs[bytes / unit - 1]);
    }
    CHECK(attribute(window, MPI_WIN_BASE) == mine);
    CHECK_EQUAL(rank * sizeof(int), *(MPI_Aint *)attribute(window, MPI_WIN_SIZE));
    CHECK_EQUAL(sizeof(int), *(int *)attribute(window, MPI_WIN_DISP_UNIT));
    CHECK_EQUAL(MPI_WIN_FLAVOR_SHARED, *(int *)attribute(window, MPI_WIN_CREATE_FLAVOR));
    CHECK_EQUAL(MPI_WIN_UNIFIED, *(int *)attribute(window, MPI_WIN_MODEL));
    MPI_Win_free(&window);
    CHECK(window == MPI_WIN_NULL);
}

static void describes_itself(MPI_Win window) {
    char name[MPI_MAX_OBJECT_NAME];
    int length, members;
    MPI_Group group;
    MPI_Win_set_name(window, "halo");
    MPI_Win_get_name(MPI_Win_f2c(MPI_Win_c2f(window)), name, &length);
    CHECK(length == 4 && strcmp(name, "halo") == 0);
    MPI_Win_get_group(window, &group);
    MPI_Group_size(group, &members);
    CHECK_EQUAL(size, members);
    MPI_Group_free(&group);
}

static void dynamic(void) {
    int cells[5] = {0}, back = -1;
    MPI_Aint mine, theirs;
    MPI_Request request;
    MPI_Win window;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    describes_itself(window);
    for (int i = 0; i < 3; i++)
        MPI_Win_attach(window, &cells[(2 * i + 2) % 6], sizeof(int));
    MPI_Win_detach(window, &cells[0]);
    MPI_Get_address(&cells[2], &mine);
    MPI_Sendrecv(&mine, 1, MPI_AINT, left, 0, &theirs, 1, MPI_AINT, right, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Win_lock_all(0, window);
    MPI_Rput(&rank, 1, MPI_INT, right, theirs, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush(right, window);
    MPI_Rget(&back, 1, MPI_INT, right, theirs, 1, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK(cells[2] == left && back == rank);
    MPI_Win_free(&window);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    if (is_on_one_node())
        shared();
    dynamic();
    return MPI_Finalize();
}
