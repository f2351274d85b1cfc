// SPDX-License-Identifier: LGPL-3.0-or-later
// The tool information interface, with no variables and no categories, as the standard allows.
// Its life is independent of MPI's, and it returns errors without invoking a handler.
#include "mpi-shim/core/mpi.h"
#include "runtime/job/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

// Sessions hold nothing, but each needs an address of its own.
struct mca_base_pvar_session_t {
    char unused;
};

static atomic_int users;

static int check_started(void) {
    return users > 0 ? MPI_SUCCESS : MPI_T_ERR_NOT_INITIALIZED;
}

static int check_output(const void *output) {
    return check_started() ?: output ? MPI_SUCCESS : MPI_T_ERR_INVALID;
}

static int check_session(MPI_T_pvar_session session) {
    return check_started() ?: session ? MPI_SUCCESS : MPI_T_ERR_INVALID_SESSION;
}

static int give_zero(int *output) {
    int error = check_output(output);
    if (!error)
        *output = 0;
    return error;
}

static int apply_to_handles(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
    int error = handle == MPI_T_PVAR_ALL_HANDLES ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE;
    return check_session(session) ?: error;
}

int PMPI_T_init_thread(int required, int *provided) {
    users++;
    if (provided)
        *provided = required;
    return MPI_SUCCESS;
}

int PMPI_T_finalize(void) {
    int count = users;
    while (count > 0 && !atomic_compare_exchange_weak(&users, &count, count - 1)) {
    }
    return count > 0 ? MPI_SUCCESS : MPI_T_ERR_NOT_INITIALIZED;
}

int PMPI_T_pvar_session_create(MPI_T_pvar_session *session) {
    int error = check_output(session);
    if (!error)
        *session = hls_allocate(1, sizeof **session);
    return error;
}

int PMPI_T_pvar_session_free(MPI_T_pvar_session *session) {
    int error = check_output(session) ?: check_session(*session);
    if (error)
        return error;
    free(*session);
    *session = MPI_T_PVAR_SESSION_NULL;
    return MPI_SUCCESS;
}

int PMPI_T_pvar_get_num(int *count) {
    return give_zero(count);
}

int PMPI_T_pvar_get_index(const char *name, int class, int *index) {
    return check_started() ?: MPI_T_ERR_INVALID_NAME;
}

int PMPI_T_pvar_get_info(int index, char *name, int *name_length, int *verbosity, int *class,
                         MPI_Datatype *type, MPI_T_enum *enumeration, char *text, int *text_length,
                         int *binding, int *read_only, int *continuous, int *atomic) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_pvar_handle_alloc(MPI_T_pvar_session session, int index, void *object,
                             MPI_T_pvar_handle *handle, int *count) {
    return check_session(session) ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_pvar_handle_free(MPI_T_pvar_session session, MPI_T_pvar_handle *handle) {
    return check_session(session) ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_pvar_start(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
    return apply_to_handles(session, handle);
}

int PMPI_T_pvar_stop(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
    return apply_to_handles(session, handle);
}

int PMPI_T_pvar_reset(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
    return apply_to_handles(session, handle);
}

int PMPI_T_pvar_read(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buffer) {
    return check_session(session) ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_pvar_readreset(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buffer) {
    return check_session(session) ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_pvar_write(MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buffer) {
    return check_session(session) ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_cvar_get_num(int *count) {
    return give_zero(count);
}

int PMPI_T_cvar_get_index(const char *name, int *index) {
    return check_started() ?: MPI_T_ERR_INVALID_NAME;
}

int PMPI_T_cvar_get_info(int index, char *name, int *name_length, int *verbosity,
                         MPI_Datatype *type, MPI_T_enum *enumeration, char *text, int *text_length,
                         int *binding, int *scope) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_cvar_handle_alloc(int index, void *object, MPI_T_cvar_handle *handle, int *count) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_cvar_handle_free(MPI_T_cvar_handle *handle) {
    return check_started() ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_cvar_read(MPI_T_cvar_handle handle, void *buffer) {
    return check_started() ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_cvar_write(MPI_T_cvar_handle handle, const void *buffer) {
    return check_started() ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_category_get_num(int *count) {
    return give_zero(count);
}

int PMPI_T_category_changed(int *stamp) {
    return give_zero(stamp);
}

int PMPI_T_category_get_index(const char *name, int *index) {
    return check_started() ?: MPI_T_ERR_INVALID_NAME;
}

int PMPI_T_category_get_info(int index, char *name, int *name_length, char *text, int *text_length,
                             int *cvar_count, int *pvar_count, int *category_count) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_category_get_cvars(int index, int length, int indices[]) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_category_get_pvars(int index, int length, int indices[]) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_category_get_categories(int index, int length, int indices[]) {
    return check_started() ?: MPI_T_ERR_INVALID_INDEX;
}

int PMPI_T_enum_get_info(MPI_T_enum enumeration, int *count, char *name, int *name_length) {
    return check_started() ?: MPI_T_ERR_INVALID_HANDLE;
}

int PMPI_T_enum_get_item(MPI_T_enum enumeration, int index, int *value, char *name,
                         int *name_length) {
    return check_started() ?: MPI_T_ERR_INVALID_HANDLE;
}
