// SPDX-License-Identifier: GPL-3.0-or-later
// Datatypes and windows hold attributes too, predefined ones are read-only, and a keyval serves
// one kind of object.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

static int deletions;

static int count_deletion(MPI_Datatype type, int keyval, void *value, void *state) {
    deletions++;
    return MPI_SUCCESS;
}

static void on_datatypes(void) {
    int keyval, found, *value;
    MPI_Datatype copy;
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count_deletion, &keyval, NULL);
    MPI_Type_set_attr(MPI_INT, keyval, &rank);
    MPI_Type_get_attr(MPI_FLOAT, keyval, &value, &found);
    CHECK(!found);
    MPI_Type_dup(MPI_INT, &copy);
    MPI_Type_get_attr(copy, keyval, &value, &found);
    CHECK(found && value == &rank);
    MPI_Type_free(&copy);
    MPI_Type_delete_attr(MPI_INT, keyval);
    CHECK_EQUAL(2, deletions);
    CHECK(MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, NULL) != MPI_SUCCESS);
    MPI_Type_free_keyval(&keyval);
}

static void on_windows(void) {
    int keyval, found, *value;
    MPI_Aint *bytes;
    MPI_Win window;
    MPI_Win_allocate(24, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &value, &window);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &keyval, NULL);
    MPI_Win_set_attr(window, keyval, &size);
    MPI_Win_get_attr(window, keyval, &value, &found);
    CHECK(found && value == &size);
    MPI_Win_get_attr(window, MPI_WIN_SIZE, &bytes, &found);
    CHECK(found && *bytes == 24);
    MPI_Win_free(&window);
    MPI_Win_free_keyval(&keyval);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    on_datatypes();
    on_windows();
    int found, *value;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &value, &found);
    CHECK(found && *value >= 32767);
    CHECK(MPI_Comm_set_attr(MPI_COMM_WORLD, MPI_TAG_UB, NULL) != MPI_SUCCESS);
    int error = MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_KEYVAL_INVALID, &value, &found);
    CHECK_EQUAL(MPI_ERR_KEYVAL, class_of(error));
    return MPI_Finalize();
}
