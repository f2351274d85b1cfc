// SPDX-License-Identifier: LGPL-3.0-or-later
// Sessions. All share the one state of the rank, so a session holds little but its error handler,
// and neither its start nor its end involves another rank.
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/environment/init.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <stdio.h>
#include <string.h>

#define LEVEL_KEY "thread_level"

struct ompi_instance_t {
    struct object object;
    int thread_level;
    MPI_Errhandler errhandler;
    MPI_Info info;
};

PREDEFINED_STORAGE(ompi_predefined_instance_t, struct object, 512);
struct ompi_predefined_instance_t ompi_mpi_instance_null = {.value =
                                                                PREDEFINED_OBJECT(OBJECT_NULL, 0)};

FORTRAN_CONVERSIONS(Session, MPI_Session, OBJECT_SESSION, MPI_SESSION_NULL)

static const char level_names[][24] = {
    [MPI_THREAD_SINGLE] = "MPI_THREAD_SINGLE",
    [MPI_THREAD_FUNNELED] = "MPI_THREAD_FUNNELED",
    [MPI_THREAD_SERIALIZED] = "MPI_THREAD_SERIALIZED",
    [MPI_THREAD_MULTIPLE] = "MPI_THREAD_MULTIPLE",
};

enum process_set {
    SET_WORLD,
    SET_SELF,
    SET_NODE,
    SET_COUNT,
};

static const char set_names[SET_COUNT][16] = {
    [SET_WORLD] = "mpi://WORLD",
    [SET_SELF] = "mpi://SELF",
    [SET_NODE] = "mpix://SHARED",
};

static int check_session(MPI_Session session) {
    return object_is(session, OBJECT_SESSION)
               ? MPI_SUCCESS
               : mpi_error(MPI_ERR_SESSION, "the session is null or finalised");
}

static int session_result(MPI_Session session, int error) {
    if (!error || !object_is(session, OBJECT_SESSION))
        return world_result(error);
    return errhandler_invoke(session->errhandler, session, error);
}

// A library cannot know which threads will use it, so the default is the safe one.
static int level_asked_in(MPI_Info info) {
    const char *name = info_value(info, LEVEL_KEY) ?: "";
    int level = MPI_THREAD_SINGLE;
    while (level < MPI_THREAD_MULTIPLE && strcmp(name, level_names[level]) != 0)
        level++;
    return level;
}

DEFINE_CALL(Session_init, info, errhandler, session) {
    int error = check_errhandler_for(OBJECT_SESSION, errhandler);
    if (error)
        return world_result(error);
    error = check_info(info) ?: check_given(session);
    if (error)
        return errhandler_invoke(errhandler, MPI_SESSION_NULL, error);
    int level = level_asked_in(info);
    add_user("MPI_Session_init", level);
    *session = hls_allocate(1, sizeof **session);
    **session = (struct ompi_instance_t){NEW_OBJECT(OBJECT_SESSION), level,
                                         errhandler_retain(errhandler), info_duplicate(info)};
    return MPI_SUCCESS;
}

DEFINE_CALL(Session_finalize, handle) {
    MPI_Session session = *handle;
    errhandler_release(session->errhandler);
    info_release(session->info);
    object_retire(&session->object);
    object_free(&session->object);
    *handle = MPI_SESSION_NULL;
    remove_user();
    return MPI_SUCCESS;
}

DEFINE_CALL(Session_get_info, session, info) {
    *info = info_duplicate(session->info);
    info_set(info, LEVEL_KEY, level_names[session->thread_level]);
    return MPI_SUCCESS;
}

DEFINE_CALL(Session_set_info, session, info) {
    info_update(&session->info, info);
    return MPI_SUCCESS;
}

DEFINE_CALL(Session_get_num_psets, session, info, count) {
    return give(count, SET_COUNT);
}

DEFINE_CALL(Session_get_nth_pset, session, info, number, size, name) {
    if ((unsigned)number >= SET_COUNT)
        return mpi_error(MPI_ERR_ARG, "there is no process set %d among %d", number, SET_COUNT);
    return give_string(name, size, set_names[number]);
}

static int group_of_set(const char *name, MPI_Group *group) {
    if (strcasecmp(name, set_names[SET_WORLD]) == 0)
        return give(group, group_retain(MPI_COMM_WORLD->group));
    if (strcasecmp(name, set_names[SET_SELF]) == 0)
        return give(group, group_retain(MPI_COMM_SELF->group));
    if (strcasecmp(name, set_names[SET_NODE]) == 0)
        return give(group, consecutive_ranks(hls_job->first_rank, hls_job->node_size));
    return mpi_error(MPI_ERR_ARG, "there is no process set '%s'", name);
}

DEFINE_CALL(Group_from_session_pset, session, name, group) {
    return group_of_set(name, group);
}

DEFINE_CALL(Session_get_pset_info, session, name, info) {
    MPI_Group group;
    int error = group_of_set(name, &group);
    if (error)
        return error;
    char size[16];
    snprintf(size, sizeof size, "%d", group->size);
    group_release(group);
    *info = NULL;
    info_set(info, "mpi_size", size);
    return MPI_SUCCESS;
}

ERRHANDLER_CALLS(Session, OBJECT_SESSION, &handle->errhandler)
