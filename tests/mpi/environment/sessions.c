// SPDX-License-Identifier: GPL-3.0-or-later
// Sessions before, around and after MPI_Init, their communicators, and the info calls of MPI 4.0.
// ranks: 1 4
// hosts: 2+1
#include "mpi-shim/core/mpi-4.h"
#include "tests/mpi/p2p/world.h"

static int heard;

static void note_error(MPI_Session *session, int *error, ...) {
    (void)session;
    heard = *error;
}

static void expect_value(MPI_Info info, const char *key, const char *expected) {
    char value[64];
    int room = 0, found;
    MPI_Info_get_string(info, key, &room, NULL, &found);
    CHECK(found);
    CHECK_EQUAL(strlen(expected) + 1, room);
    MPI_Info_get_string(info, key, &room, value, &found);
    CHECK(strcmp(value, expected) == 0);
}

static void environment_info(void) {
    MPI_Info info;
    MPI_Info_create_env(3, (char *[]){"solver", "-x", "7"}, &info);
    expect_value(info, "command", "solver");
    expect_value(info, "argv", "-x 7");
    char cut[4];
    int room = sizeof cut, found;
    MPI_Info_get_string(info, "command", &room, cut, &found);
    CHECK(room == sizeof "solver" && strcmp(cut, "sol") == 0);
    MPI_Info_get_string(info, "absent", &room, cut, &found);
    CHECK(!found && room == sizeof "solver");
    MPI_Info_free(&info);
}

static int count_by_reduction(MPI_Comm comm) {
    int one = 1, count;
    MPI_Allreduce(&one, &count, 1, MPI_INT, MPI_SUM, comm);
    MPI_Comm_free(&comm);
    return count;
}

static void every_set(MPI_Session session) {
    int count;
    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    CHECK(count >= 2);
    for (int i = 0; i < count; i++) {
        char name[64], members[16];
        int room = sizeof name;
        MPI_Group group;
        MPI_Comm comm;
        MPI_Info info;
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, i, &room, name);
        MPI_Group_from_session_pset(session, name, &group);
        MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        MPI_Group_free(&group);
        snprintf(members, sizeof members, "%d", count_by_reduction(comm));
        MPI_Session_get_pset_info(session, name, &info);
        expect_value(info, "mpi_size", members);
        MPI_Info_free(&info);
    }
}

static void between_odd_and_even(MPI_Session session) {
    MPI_Group world, sides[2];
    MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
    MPI_Group_rank(world, &rank);
    MPI_Group_size(world, &size);
    if (size == 1)
        return;
    for (int side = 0; side < 2; side++)
        MPI_Group_range_incl(world, 1, (int[][3]){{side, size - 1, 2}}, &sides[side]);
    MPI_Comm comm, duplicate;
    MPI_Request request;
    MPI_Errhandler handler;
    MPI_Intercomm_create_from_groups(sides[rank % 2], 0, sides[1 - rank % 2], 0, "sides",
                                     MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Comm_idup_with_info(comm, MPI_INFO_NULL, &duplicate, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_get_errhandler(duplicate, &handler);
    CHECK(handler == MPI_ERRORS_RETURN);
    CHECK_EQUAL((size + rank % 2) / 2, count_by_reduction(comm));
    CHECK_EQUAL((size + rank % 2) / 2, count_by_reduction(duplicate));
}

static MPI_Session begin(void) {
    MPI_Session session;
    MPI_Errhandler handler;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "thread_level", "MPI_THREAD_MULTIPLE");
    MPI_Session_create_errhandler(note_error, &handler);
    CHECK_EQUAL(MPI_SUCCESS, MPI_Session_init(info, handler, &session));
    MPI_Errhandler_free(&handler);
    MPI_Info_free(&info);
    return session;
}

static void use_and_end(MPI_Session session) {
    MPI_Info info;
    MPI_Group group;
    MPI_Session_get_info(session, &info);
    expect_value(info, "thread_level", "MPI_THREAD_MULTIPLE");
    MPI_Info_free(&info);
    heard = MPI_SUCCESS;
    CHECK_EQUAL(MPI_ERR_ARG, MPI_Group_from_session_pset(session, "mpi://MOON", &group));
    CHECK_EQUAL(MPI_ERR_ARG, heard);
    CHECK(MPI_Session_f2c(MPI_Session_c2f(session)) == session);
    every_set(session);
    between_odd_and_even(session);
    MPI_Session_finalize(&session);
    CHECK(session == MPI_SESSION_NULL);
}

static void expect_world(int initialized, int finalized) {
    int flag;
    MPI_Initialized(&flag);
    CHECK_EQUAL(initialized, flag);
    MPI_Finalized(&flag);
    CHECK_EQUAL(finalized, flag);
}

int main(void) {
    environment_info();
    use_and_end(begin());
    MPI_Session outer = begin();
    expect_world(0, 0);
    start_world(MPI_THREAD_SINGLE);
    use_and_end(begin());
    expect_world(1, 0);
    MPI_Finalize();
    expect_world(1, 1);
    use_and_end(outer);
    use_and_end(begin());
    return 0;
}
