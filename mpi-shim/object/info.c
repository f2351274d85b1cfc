// SPDX-License-Identifier: LGPL-3.0-or-later
// An info object is a short array of pairs, in the order in which their keys were first set.
#include "mpi-shim/object/info.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

struct pair {
    char *key;
    char *value;
};

struct ompi_info_t {
    struct object object;
    int count;
    struct pair *pairs;
};

PREDEFINED_STORAGE(ompi_predefined_info_t, struct ompi_info_t, 256);

struct ompi_predefined_info_t ompi_mpi_info_null = {.value = {PREDEFINED_OBJECT(OBJECT_NULL, 0)}};
struct ompi_predefined_info_t ompi_mpi_info_env = {.value = {PREDEFINED_OBJECT(OBJECT_INFO, 1)}};

FORTRAN_CONVERSIONS(Info, MPI_Info, OBJECT_INFO, MPI_INFO_NULL, MPI_INFO_ENV)

static int command_words;
static char **command_line;

__attribute__((constructor)) static void remember_command_line(int count, char **arguments) {
    command_words = count;
    command_line = arguments;
}

// Cuts the list short where a value ends.
static const char *join_arguments(char text[MPI_MAX_INFO_VAL], int count, char **arguments) {
    int length = 0;
    text[0] = '\0';
    for (int i = 1; i < count && arguments[i] && length < MPI_MAX_INFO_VAL; i++)
        length +=
            snprintf(text + length, MPI_MAX_INFO_VAL - length, i > 1 ? " %s" : "%s", arguments[i]);
    return text;
}

static void describe_environment(const char *key, const char *value) {
    MPI_Info environment = MPI_INFO_ENV;
    if (value && strlen(value) < MPI_MAX_INFO_VAL)
        info_set(&environment, key, value);
}

// Few programs read MPI_INFO_ENV, so it is filled when the first one does.
static void fill_environment(void) {
    static bool filled;
    if (filled)
        return;
    filled = true;
    char text[PATH_MAX];
    struct utsname system;
    uname(&system);
    snprintf(text, sizeof text, "%d", hls_job->size);
    describe_environment("command", command_line[0]);
    describe_environment("maxprocs", text);
    describe_environment("argv", join_arguments(text, command_words, command_line));
    describe_environment("host", system.nodename);
    describe_environment("arch", system.machine);
    describe_environment("wdir", getcwd(text, sizeof text));
}

static int count_pairs(MPI_Info info) {
    if (info == MPI_INFO_ENV)
        fill_environment();
    return info ? info->count : 0;
}

static struct pair *find(MPI_Info info, const char *key) {
    for (int i = 0; i < count_pairs(info); i++)
        if (strcmp(info->pairs[i].key, key) == 0)
            return &info->pairs[i];
    return NULL;
}

static MPI_Info new_info(void) {
    MPI_Info info = hls_allocate(1, sizeof *info);
    info->object = (struct object)NEW_OBJECT(OBJECT_INFO);
    return info;
}

static int check_info_object(MPI_Info info) {
    return object_is(info, OBJECT_INFO)
               ? MPI_SUCCESS
               : mpi_error(MPI_ERR_INFO, "the info object is null or freed");
}

int check_info(MPI_Info info) {
    return info == MPI_INFO_NULL ? MPI_SUCCESS : check_info_object(info);
}

const char *info_value(MPI_Info info, const char *key) {
    const struct pair *pair = find(info, key);
    return pair ? pair->value : NULL;
}

bool info_is_true(MPI_Info info, const char *key) {
    const char *value = info_value(info, key);
    return value && strcasecmp(value, "true") == 0;
}

MPI_Info info_duplicate(MPI_Info info) {
    MPI_Info duplicate = NULL;
    info_update(&duplicate, info);
    return duplicate;
}

void info_set(MPI_Info *info, const char *key, const char *value) {
    info_update(info, NULL);
    MPI_Info target = *info;
    struct pair *pair = find(target, key);
    if (!pair) {
        target->pairs = hls_resize(target->pairs, target->count + 1, sizeof *pair);
        pair = &target->pairs[target->count++];
        *pair = (struct pair){.key = hls_format("%s", key)};
    }
    char *old_value = pair->value; // Which `value` may be.
    pair->value = hls_format("%s", value);
    free(old_value);
}

void info_update(MPI_Info *info, MPI_Info changes) {
    if (!object_is(*info, OBJECT_INFO))
        *info = new_info();
    for (int i = 0; i < count_pairs(changes); i++)
        info_set(info, changes->pairs[i].key, changes->pairs[i].value);
}

static void remove_pair(MPI_Info info, struct pair *pair) {
    free(pair->key);
    free(pair->value);
    info->count--;
    memmove(pair, pair + 1, (info->pairs + info->count - pair) * sizeof *pair);
}

void info_release(MPI_Info info) {
    if (!info || !object_release(&info->object))
        return;
    while (info->count > 0)
        remove_pair(info, &info->pairs[info->count - 1]);
    free(info->pairs);
    object_free(&info->object);
}

// Open MPI's limits count the terminator.
static int check_key(const char *key) {
    if (key && *key && strlen(key) < MPI_MAX_INFO_KEY)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_INFO_KEY, "a key needs 1 to %d characters", MPI_MAX_INFO_KEY - 1);
}

static int check_value(const char *value) {
    if (value && strlen(value) < MPI_MAX_INFO_VAL)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_INFO_VALUE, "the value is NULL or longer than %d characters",
                     MPI_MAX_INFO_VAL - 1);
}

DEFINE_CALL(Info_create, info) {
    return give(info, new_info());
}

DEFINE_CALL(Info_create_env, count, arguments, info) {
    *info = info_duplicate(MPI_INFO_ENV);
    if (count <= 0 || !arguments || !arguments[0])
        return MPI_SUCCESS;
    char text[MPI_MAX_INFO_VAL];
    info_set(info, "argv", join_arguments(text, count, arguments));
    snprintf(text, sizeof text, "%s", arguments[0]);
    info_set(info, "command", text);
    return MPI_SUCCESS;
}

DEFINE_CALL(Info_dup, info, duplicate) {
    return give(duplicate, info_duplicate(info));
}

DEFINE_CALL(Info_free, info) {
    if (*info == MPI_INFO_ENV)
        return mpi_error(MPI_ERR_INFO, "MPI_INFO_ENV cannot be freed");
    info_release(*info);
    return give(info, MPI_INFO_NULL);
}

DEFINE_CALL(Info_set, info, key, value) {
    int error = check_key(key) ?: check_value(value);
    if (!error)
        info_set(&info, key, value);
    return error;
}

DEFINE_CALL(Info_delete, info, key) {
    int error = check_key(key);
    if (error)
        return error;
    struct pair *pair = find(info, key);
    if (!pair)
        return mpi_error(MPI_ERR_INFO_NOKEY, "key '%s' is not set", key);
    remove_pair(info, pair);
    return MPI_SUCCESS;
}

// `length` leaves out the terminator, for which `value` has room too.
DEFINE_CALL(Info_get, info, key, length, value, flag) {
    int error = check_key(key);
    if (error)
        return error;
    if (length < 0)
        return mpi_error(MPI_ERR_ARG, "length %d is negative", length);
    const char *text = info_value(info, key);
    *flag = text != NULL;
    if (text)
        *(char *)mempcpy(value, text, strnlen(text, length)) = '\0';
    return MPI_SUCCESS;
}

DEFINE_CALL(Info_get_string, info, key, size, value, flag) {
    int error = check_key(key);
    if (error)
        return error;
    const char *text = info_value(info, key);
    *flag = text != NULL;
    return text ? give_string(value, size, text) : MPI_SUCCESS;
}

DEFINE_CALL(Info_get_valuelen, info, key, length, flag) {
    int error = check_key(key);
    if (error)
        return error;
    const char *text = info_value(info, key);
    *flag = text != NULL;
    if (text)
        *length = (int)strlen(text);
    return MPI_SUCCESS;
}

DEFINE_CALL(Info_get_nkeys, info, count) {
    return give(count, count_pairs(info));
}

DEFINE_CALL(Info_get_nthkey, info, index, key) {
    if (index < 0 || index >= count_pairs(info))
        return mpi_error(MPI_ERR_ARG, "there is no key %d among %d", index, count_pairs(info));
    snprintf(key, MPI_MAX_INFO_KEY, "%s", info->pairs[index].key);
    return MPI_SUCCESS;
}
