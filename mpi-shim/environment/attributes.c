// SPDX-License-Identifier: LGPL-3.0-or-later
// The attribute calls of communicators, datatypes and windows, for C and for the other bindings.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/datatype.h"
#include "mpi-shim/object/error_code.h"
#include "mpi-shim/rma/window.h"
#include "runtime/job/job.h"
#include "runtime/network/nodes.h"

#include <limits.h>

static struct owner as_owner(void *handle) {
    if (object_is(handle, OBJECT_COMM))
        return comm_as_owner(handle);
    return object_is(handle, OBJECT_WINDOW) ? window_as_owner(handle) : type_as_owner(handle);
}

// comm_result hands the errors of datatypes and of invalid handles to MPI_COMM_WORLD.
static int owner_result(void *handle, int error) {
    return object_is(handle, OBJECT_WINDOW) ? window_result(handle, error)
                                            : comm_result(handle, error);
}

// Every communicator has MPI_COMM_WORLD's, since libraries ask their own for MPI_TAG_UB.
static const int *predefined_of_comm(int number) {
    static int values[] = {
        [MPI_TAG_UB] = INT_MAX,
        [MPI_HOST] = MPI_PROC_NULL,
        [MPI_IO] = MPI_ANY_SOURCE,
        [MPI_WTIME_IS_GLOBAL] = false,
    };
    if (number == MPI_LASTUSEDCODE)
        return &last_used_code;
    static const int tolerates_faults = false;
    if (number == MPI_FT)
        return &tolerates_faults;
    if (number == MPI_APPNUM)
        return &hls_nodes.program;
    if (number == MPI_UNIVERSE_SIZE)
        return &hls_job->size;
    return (size_t)number < sizeof values / sizeof *values ? &values[number] : NULL;
}

static bool get_predefined(void *handle, int number, void **value,
                           enum hls_mpi_attribute_form *form) {
    *form = number == MPI_WIN_BASE   ? HLS_MPI_ATTRIBUTE_POINTER
            : number == MPI_WIN_SIZE ? HLS_MPI_ATTRIBUTE_ADDRESS
                                     : HLS_MPI_ATTRIBUTE_INTEGER;
    if (object_kind_of(handle) == OBJECT_WINDOW)
        return window_predefined_attribute(handle, number, value);
    const int *integer = object_kind_of(handle) == OBJECT_COMM ? predefined_of_comm(number) : NULL;
    if (integer)
        *value = (void *)integer;
    return integer != NULL;
}

static int get(void *handle, int keyval, void **value, enum hls_mpi_attribute_form *form,
               int *found) {
    *found = get_predefined(handle, keyval, value, form);
    return *found ? MPI_SUCCESS : attribute_get(as_owner(handle), keyval, value, form, found);
}

#define ATTRIBUTE_CALLS(Name)                                                     \
    DEFINE_CALL(Name##_set_attr, handle, keyval, value) {                         \
        return attribute_set(as_owner(handle), keyval, HLS_MPI_ATTRIBUTE_POINTER, \
                             (MPI_Aint)value);                                    \
    }                                                                             \
    DEFINE_CALL(Name##_get_attr, handle, keyval, value, flag) {                   \
        enum hls_mpi_attribute_form form;                                         \
        return get(handle, keyval, value, &form, flag);                           \
    }                                                                             \
    DEFINE_CALL(Name##_delete_attr, handle, keyval) {                             \
        return attribute_delete(as_owner(handle), keyval);                        \
    }

ATTRIBUTE_CALLS(Comm)
ATTRIBUTE_CALLS(Type)
ATTRIBUTE_CALLS(Win)

// The bindings do not say which kind they meant, so only a null handle can tell.
static int check_any_owner(void *handle) {
    if (handle == MPI_WIN_NULL || object_is(handle, OBJECT_WINDOW))
        return check_window(handle);
    if (handle == MPI_DATATYPE_NULL || object_is(handle, OBJECT_DATATYPE))
        return check_any_type(handle);
    return check_comm(handle);
}

int hls_mpi_set_attribute(void *handle, int keyval, enum hls_mpi_attribute_form form,
                          MPI_Aint value) {
    ENTER_MPI_AS("MPI_*_set_attr");
    int error = check_any_owner(handle) ?: attribute_set(as_owner(handle), keyval, form, value);
    return owner_result(handle, error);
}

int hls_mpi_get_attribute(void *handle, int keyval, MPI_Aint *value, int *found) {
    ENTER_MPI_AS("MPI_*_get_attr");
    void *in_c;
    enum hls_mpi_attribute_form form;
    int error = check_any_owner(handle) ?: get(handle, keyval, &in_c, &form, found);
    if (!error && *found)
        *value = form == HLS_MPI_ATTRIBUTE_POINTER   ? (MPI_Aint)in_c
                 : form == HLS_MPI_ATTRIBUTE_ADDRESS ? *(MPI_Aint *)in_c
                                                     : *(int *)in_c;
    return owner_result(handle, error);
}
