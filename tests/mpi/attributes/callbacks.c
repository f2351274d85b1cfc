// SPDX-License-Identifier: GPL-3.0-or-later
// Copy and delete callbacks run when they should, may fail, and outlive their keyval's handle.
// ranks: 1
#include "tests/mpi/p2p/world.h"

static char deleted[16];
static int verdict = MPI_SUCCESS;

static int copy_next(MPI_Comm comm, int keyval, void *state, void *value, void *copy, int *keep) {
    *(char **)copy = (char *)value + 1;
    *keep = 1;
    return verdict;
}

static int record(MPI_Comm comm, int keyval, void *value, void *state) {
    if (verdict == MPI_SUCCESS)
        strncat(state, value, 1);
    return verdict;
}

static void check_deleted(const char *expected) {
    CHECK(strcmp(deleted, expected) == 0);
    deleted[0] = '\0';
}

static int letter_of(MPI_Comm comm, int keyval) {
    char *value;
    int found;
    MPI_Comm_get_attr(comm, keyval, &value, &found);
    return found ? *value : '-';
}

int main(void) {
    start_world(MPI_THREAD_MULTIPLE);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    int next, same, dropped;
    MPI_Comm copy;
    MPI_Comm_create_keyval(copy_next, record, &next, deleted);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, record, &same, deleted);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, record, &dropped, deleted);
    MPI_Comm_set_attr(MPI_COMM_SELF, same, "s");
    MPI_Comm_set_attr(MPI_COMM_SELF, next, "ab");
    MPI_Comm_set_attr(MPI_COMM_SELF, dropped, "x");
    MPI_Comm_set_attr(MPI_COMM_SELF, dropped, "y");
    check_deleted("x");

    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    CHECK_EQUAL('b', letter_of(copy, next));
    CHECK_EQUAL('s', letter_of(copy, same));
    CHECK_EQUAL('-', letter_of(copy, dropped));
    MPI_Comm_delete_attr(copy, same);
    check_deleted("s");

    verdict = MPI_ERR_OTHER;
    MPI_Comm failed;
    CHECK(MPI_Comm_delete_attr(copy, next) != MPI_SUCCESS);
    CHECK(MPI_Comm_dup(copy, &failed) != MPI_SUCCESS);
    CHECK_EQUAL('b', letter_of(copy, next));
    verdict = MPI_SUCCESS;

    MPI_Comm_free_keyval(&next);
    CHECK_EQUAL(MPI_KEYVAL_INVALID, next);
    MPI_Comm_free(&copy);
    check_deleted("b");
    MPI_Finalize();
    check_deleted("yas");
    return 0;
}
