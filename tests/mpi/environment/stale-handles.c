// SPDX-License-Identifier: GPL-3.0-or-later
// A copy of a handle that was just freed is refused, even after a like object has been made.
// Under Open MPI it would name the new object.
// ranks: 1 2
#include "tests/mpi/p2p/world.h"

// `make` sets `handle`, and `use` reads `stale`.
#define CHECK_REFUSED(class, Handle, make, release, use) \
    do {                                                 \
        Handle handle;                                   \
        make;                                            \
        Handle stale = handle;                           \
        release(&handle);                                \
        CHECK_EQUAL(class, class_of(use));               \
        make;                                            \
        CHECK_EQUAL(class, class_of(use));               \
        release(&handle);                                \
    } while (0)

static void keep_right(void *in, void *in_out, int *count, MPI_Datatype *type) {
    (void)in, (void)in_out, (void)count, (void)type;
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    MPI_Group everyone;
    MPI_Comm_group(world, &everyone);
    int answer;
    CHECK_REFUSED(MPI_ERR_COMM, MPI_Comm, MPI_Comm_dup(world, &handle), MPI_Comm_free,
                  MPI_Barrier(stale));
    CHECK_REFUSED(MPI_ERR_GROUP, MPI_Group, MPI_Group_incl(everyone, 1, &rank, &handle),
                  MPI_Group_free, MPI_Group_size(stale, &answer));
    CHECK_REFUSED(MPI_ERR_TYPE, MPI_Datatype, MPI_Type_contiguous(2, MPI_INT, &handle),
                  MPI_Type_free, MPI_Type_size(stale, &answer));
    CHECK_REFUSED(MPI_ERR_OP, MPI_Op, MPI_Op_create(keep_right, 0, &handle), MPI_Op_free,
                  MPI_Op_commutative(stale, &answer));
    CHECK_REFUSED(MPI_ERR_INFO, MPI_Info, MPI_Info_create(&handle), MPI_Info_free,
                  MPI_Info_get_nkeys(stale, &answer));
    CHECK_REFUSED(MPI_ERR_WIN, MPI_Win, MPI_Win_create_dynamic(MPI_INFO_NULL, world, &handle),
                  MPI_Win_free, MPI_Win_fence(0, stale));
    MPI_Group_free(&everyone);
    return MPI_Finalize();
}
