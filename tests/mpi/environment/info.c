// SPDX-License-Identifier: GPL-3.0-or-later
// Info objects keep their keys in order, truncate on request and refuse bad keys and values.
// ranks: 2
#include "tests/mpi/p2p/world.h"

static void check_value(MPI_Info info, const char *key, int room, const char *expected) {
    char value[MPI_MAX_INFO_VAL + 1];
    int found;
    MPI_Info_get(info, key, room, value, &found);
    CHECK_EQUAL(expected != NULL, found);
    CHECK(!found || strcmp(value, expected) == 0);
}

static void invalid_arguments(MPI_Info info) {
    char text[MPI_MAX_INFO_VAL + 2] = "";
    memset(text, 'x', sizeof text - 1);
    CHECK_EQUAL(MPI_ERR_INFO_KEY, class_of(MPI_Info_set(info, text, "1")));
    CHECK_EQUAL(MPI_ERR_INFO_VALUE, class_of(MPI_Info_set(info, "key", text)));
    CHECK_EQUAL(MPI_ERR_INFO_NOKEY, class_of(MPI_Info_delete(info, "absent")));
    CHECK_EQUAL(MPI_ERR_INFO, class_of(MPI_Info_set(MPI_INFO_NULL, "key", "1")));
    CHECK(MPI_Info_get_nthkey(info, 3, text) != MPI_SUCCESS);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Info info, copy;
    MPI_Info_create(&info);
    MPI_Info_set(info, "a", "old");
    MPI_Info_set(info, "b", "second");
    MPI_Info_set(info, "c", "third");
    MPI_Info_set(info, "a", "first");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "a");
    check_value(info, "a", 9, NULL);
    check_value(copy, "a", 9, "first");

    char key[MPI_MAX_INFO_KEY];
    int number, found;
    MPI_Info_get_nkeys(info, &number);
    CHECK_EQUAL(2, number);
    MPI_Info_get_nthkey(info, 0, key);
    CHECK(strcmp(key, "b") == 0);
    MPI_Info_get_valuelen(info, "b", &number, &found);
    CHECK_EQUAL(6, number);
    check_value(info, "b", 6, "second");
    check_value(info, "b", 3, "sec");
    check_value(MPI_INFO_ENV, "maxprocs", 9, "2");
    check_value(MPI_INFO_ENV, "command", 99, "./program");
    CHECK(MPI_Info_f2c(MPI_Info_c2f(copy)) == copy);
    invalid_arguments(copy);
    MPI_Info_free(&info);
    MPI_Info_free(&copy);
    CHECK(info == MPI_INFO_NULL);
    return MPI_Finalize();
}
