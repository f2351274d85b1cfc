// SPDX-License-Identifier: GPL-3.0-or-later
// A user's handler is inherited, outlives its handle, and sees the codes that the program adds.
// ranks: 1
#include "tests/mpi/p2p/world.h"

static MPI_Comm seen_comm;
static int seen_code, calls;

static void record(MPI_Comm *comm, int *code, ...) {
    seen_comm = *comm;
    seen_code = *code;
    calls++;
}

static int add_code(void) {
    char text[MPI_MAX_ERROR_STRING];
    int class, code, length, *last, found;
    MPI_Add_error_class(&class);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &found);
    CHECK(found && class > MPI_ERR_LASTCODE && *last >= class);
    MPI_Add_error_code(class, &code);
    CHECK_EQUAL(class, class_of(code));
    MPI_Error_string(code, text, &length);
    CHECK_EQUAL(0, length);
    MPI_Add_error_string(code, "mesh is tangled");
    MPI_Error_string(code, text, &length);
    CHECK(strcmp(text, "mesh is tangled") == 0);
    for (int predefined = MPI_SUCCESS; predefined <= MPI_T_ERR_INVALID_NAME; predefined++) {
        MPI_Error_string(predefined, text, &length);
        CHECK(strncmp(text, "MPI_", 4) == 0 && text[length] == '\0');
    }
    return code;
}

int main(void) {
    start_world(MPI_THREAD_MULTIPLE);
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    MPI_Comm_create_errhandler(record, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    CHECK(handler == MPI_ERRHANDLER_NULL);

    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    CHECK_EQUAL(MPI_ERR_COMM, class_of(MPI_Barrier(MPI_COMM_NULL)));
    CHECK(calls == 1 && seen_comm == MPI_COMM_WORLD);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int code = add_code();
    CHECK_EQUAL(MPI_SUCCESS, MPI_Comm_call_errhandler(copy, code));
    CHECK(calls == 2 && seen_comm == copy && seen_code == code);

    MPI_Win_create_errhandler((MPI_Win_errhandler_function *)record, &handler);
    CHECK_EQUAL(MPI_ERR_ARG, class_of(MPI_Comm_set_errhandler(copy, handler)));
    CHECK_EQUAL(MPI_ERR_ARG, class_of(MPI_Add_error_string(MPI_ERR_TAG, "mine")));
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&copy);
    return MPI_Finalize();
}
