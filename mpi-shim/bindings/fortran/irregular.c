// SPDX-License-Identifier: LGPL-3.0-or-later
// Calls whose Fortran arguments or results differ from those of C.
#include "mpi-shim/bindings/allocate.h"
#include "mpi-shim/bindings/fortran/convert.h"

#include <string.h>
#include <sys/param.h>

HLS_EXPORT void pmpi_init_(int *ierror) {
    set_error(ierror, PMPI_Init(NULL, NULL));
}

HLS_EXPORT void pmpi_init_thread_(int *required, int *provided, int *ierror) {
    set_error(ierror, PMPI_Init_thread(NULL, NULL, *required, provided));
}

HLS_EXPORT void pmpi_pcontrol_(int *level) {
    PMPI_Pcontrol(*level);
}

HLS_EXPORT double pmpi_wtime_(void) {
    return PMPI_Wtime();
}

HLS_EXPORT double pmpi_wtick_(void) {
    return PMPI_Wtick();
}

HLS_EXPORT MPI_Aint pmpi_aint_add_(MPI_Aint *base, MPI_Aint *displacement) {
    return (MPI_Aint)((size_t)*base + *displacement);
}

HLS_EXPORT MPI_Aint pmpi_aint_diff_(MPI_Aint *first, MPI_Aint *second) {
    return (MPI_Aint)((size_t)*first - *second);
}

// Being opaque to the caller's compiler is all that it has to do.
HLS_EXPORT void pmpi_f_sync_reg_(void *buffer) {
    (void)buffer;
}

// Fortran passes the buffer itself, which must not be overwritten with its address.
HLS_EXPORT void pmpi_buffer_detach_(void *buffer, int *size, int *ierror) {
    set_error(ierror, PMPI_Buffer_detach(&buffer, size));
}

// In mpi_f08 the argument is a C pointer.
HLS_EXPORT void pmpi_buffer_detach_f08_(void **buffer, int *size, int *ierror) {
    set_error(ierror, PMPI_Buffer_detach(buffer, size));
}

HLS_EXPORT void pmpi_info_create_env_(int *info, int *ierror) {
    MPI_Info c_info;
    int error = PMPI_Info_create_env(0, NULL, &c_info);
    if (!error)
        *info = PMPI_Info_c2f(c_info);
    set_error(ierror, error);
}

// Gives at most `*limit` characters, and sets that to the number of all. For 0 it only does that.
static void give_counted_string(char *string, int *limit, char *result, int length) {
    int whole = (int)strlen(string);
    if (*limit > 0) {
        string[MIN(*limit, whole)] = '\0';
        string_to_fortran(string, result, length);
    }
    *limit = whole;
}

HLS_EXPORT void pmpi_info_get_string_(int *info, char *key, int *limit, char *value, int *found,
                                      int *ierror, int key_length, int value_length) {
    TEMPORARY char *c_key = string_from_fortran(key, key_length);
    char c_value[LONGEST_STRING];
    int size = sizeof c_value;
    int error = PMPI_Info_get_string(PMPI_Info_f2c(*info), c_key, &size, c_value, found);
    if (!error && *found)
        give_counted_string(c_value, limit, value, value_length);
    set_error(ierror, error);
}

HLS_EXPORT void pmpi_session_get_nth_pset_(int *session, int *info, int *number, int *limit,
                                           char *name, int *ierror, int name_length) {
    char c_name[LONGEST_STRING];
    int size = sizeof c_name;
    int error = PMPI_Session_get_nth_pset(PMPI_Session_f2c(*session), PMPI_Info_f2c(*info), *number,
                                          &size, c_name);
    if (!error)
        give_counted_string(c_name, limit, name, name_length);
    set_error(ierror, error);
}

HLS_EXPORT void pmpi_info_get_(int *info, char *key, int *limit, char *value, int *found,
                               int *ierror, int key_length, int value_length) {
    TEMPORARY char *c_key = string_from_fortran(key, key_length);
    char c_value[LONGEST_STRING];
    int c_limit = *limit < LONGEST_STRING ? *limit : LONGEST_STRING - 1;
    int error = PMPI_Info_get(PMPI_Info_f2c(*info), c_key, c_limit, c_value, found);
    if (!error && *found)
        string_to_fortran(c_value, value, value_length);
    set_error(ierror, error);
}

HLS_EXPORT void pmpi_type_get_contents_(int *type, int *max_integers, int *max_addresses,
                                        int *max_types, int *integers, MPI_Aint *addresses,
                                        int *types, int *ierror) {
    MPI_Datatype *c_types = allocate(*max_types, sizeof(MPI_Datatype));
    for (int i = 0; i < *max_types; i++)
        c_types[i] = NULL;
    int error = PMPI_Type_get_contents(PMPI_Type_f2c(*type), *max_integers, *max_addresses,
                                       *max_types, integers, addresses, c_types);
    for (int i = 0; i < *max_types && c_types[i]; i++)
        types[i] = PMPI_Type_c2f(c_types[i]);
    free(c_types);
    set_error(ierror, error);
}
