// SPDX-License-Identifier: GPL-3.0-or-later
// Each kind of argument that the table of functions has is checked, also in a call that shares
// another's body, and exactly one handler hears of it: the right one.
// ranks: 1
#include "tests/mpi/io/scratch.h"

static void *heard_handle;
static int hearings;

static void hear(void **handle, int *code, ...) {
    (void)code;
    heard_handle = *handle;
    hearings++;
}

#define CHECK_RAISED(class, handle, call)        \
    do {                                         \
        hearings = 0;                            \
        CHECK_EQUAL(class, class_of(call));      \
        CHECK_EQUAL(1, hearings);                \
        CHECK(heard_handle == (void *)(handle)); \
    } while (0)

#define LISTEN(Kind, handle)                                                                \
    do {                                                                                    \
        MPI_Errhandler handler;                                                             \
        MPI_##Kind##_create_errhandler((MPI_##Kind##_errhandler_function *)hear, &handler); \
        MPI_##Kind##_set_errhandler(handle, handler);                                       \
        MPI_Errhandler_free(&handler);                                                      \
    } while (0)

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm world = MPI_COMM_WORLD, comm = MPI_COMM_SELF, made;
    MPI_File file = open_scratch(), opened;
    MPI_Win window;
    int number = 0;
    MPI_Win_create(&number, sizeof number, 1, MPI_INFO_NULL, world, &window);
    LISTEN(Comm, world);
    LISTEN(Comm, comm);
    LISTEN(Win, window);
    LISTEN(File, file);
    LISTEN(File, MPI_FILE_NULL);

    CHECK_RAISED(MPI_ERR_COMM, world, MPI_Comm_rank(MPI_COMM_NULL, &number));
    CHECK_RAISED(MPI_ERR_ARG, comm, MPI_Comm_rank(comm, NULL));
    CHECK_RAISED(MPI_ERR_COMM, comm, MPI_Comm_remote_size(comm, &number));
    CHECK_RAISED(MPI_ERR_COMM, comm, MPI_Comm_free(&comm));
    CHECK_RAISED(MPI_ERR_COMM, world, MPI_Comm_free(NULL));
    CHECK_RAISED(MPI_ERR_ARG, comm, MPI_Comm_set_name(comm, NULL));
    CHECK_RAISED(MPI_ERR_ARG, comm, MPI_Ibarrier(comm, NULL));
    CHECK_RAISED(MPI_ERR_GROUP, comm, MPI_Comm_create(comm, MPI_GROUP_NULL, &made));
    CHECK_RAISED(MPI_ERR_TYPE, world, MPI_Type_size(MPI_DATATYPE_NULL, &number));
    CHECK_RAISED(MPI_ERR_INFO, world, MPI_Info_get_nkeys(MPI_INFO_NULL, &number));
    CHECK_RAISED(MPI_ERR_ARG, world, MPI_Get_count(NULL, MPI_INT, &number));
    CHECK_RAISED(MPI_ERR_ARG, world, MPI_Op_create(NULL, 0, &(MPI_Op){0}));
    CHECK_RAISED(MPI_ERR_ARG, world, MPI_Test(&(MPI_Request){MPI_REQUEST_NULL}, NULL, NULL));
    CHECK_RAISED(MPI_ERR_WIN, world, MPI_Win_fence(0, MPI_WIN_NULL));
    CHECK_RAISED(MPI_ERR_ARG, window,
                 MPI_Rget(&number, 1, MPI_INT, 0, 0, 1, MPI_INT, window, NULL));
    CHECK_RAISED(MPI_ERR_ARG, file, MPI_File_get_size(file, NULL));
    CHECK_RAISED(MPI_ERR_FILE, MPI_FILE_NULL, MPI_File_close(&(MPI_File){MPI_FILE_NULL}));
    CHECK_RAISED(MPI_ERR_AMODE, MPI_FILE_NULL, MPI_File_open(comm, "x", 0, MPI_INFO_NULL, &opened));
    CHECK_RAISED(MPI_ERR_UNSUPPORTED_OPERATION, comm,
                 MPI_Comm_accept("port", MPI_INFO_NULL, 0, comm, &made));
    CHECK(made == MPI_COMM_NULL);

    MPI_Win_free(&window);
    MPI_File_close(&file);
    return MPI_Finalize();
}
