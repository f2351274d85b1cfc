// SPDX-License-Identifier: LGPL-3.0-or-later
// The attribute calls of communicators, datatypes and windows, for C and for the other bindings.
#include "mpi-shim/communicator/attribute.h"
#include "mpi-shim/communicator/comm.h"
#include "mpi-shim/rma/window.h"

static int check_owner(enum object_kind kind, void *handle) {
    if (kind == OBJECT_COMM)
        return check_comm(handle);
    if (kind == OBJECT_WINDOW)
        return check_window(handle);
    // Unlike check_type, this accepts a type that is not committed.
    return object_is(handle, OBJECT_DATATYPE)
               ? MPI_SUCCESS
               : mpi_error(MPI_ERR_TYPE, "the datatype is null or freed");
}

// comm_result hands the errors of datatypes and of invalid handles to MPI_COMM_WORLD.
static int owner_result(void *handle, int error) {
    return object_is(handle, OBJECT_WINDOW) ? window_result(handle, error)
                                            : comm_result(handle, error);
}

static int get_in_c(void *handle, int keyval, void *value, int *flag) {
    enum hls_mpi_attribute_form form;
    return check_given(value)
               ?: check_given(flag) ?: attribute_get(handle, keyval, value, &form, flag);
}

#define ATTRIBUTE_CALLS(set_name, get_name, delete_name, Handle, kind)                          \
    int set_name(Handle handle, int keyval, void *value) {                                      \
        ENTER_MPI();                                                                            \
        int error = check_owner(kind, handle);                                                  \
        error =                                                                                 \
            error ?: attribute_set(handle, keyval, HLS_MPI_ATTRIBUTE_POINTER, (MPI_Aint)value); \
        return owner_result(handle, error);                                                     \
    }                                                                                           \
    int get_name(Handle handle, int keyval, void *value, int *flag) {                           \
        ENTER_MPI();                                                                            \
        int error = check_owner(kind, handle) ?: get_in_c(handle, keyval, value, flag);         \
        return owner_result(handle, error);                                                     \
    }                                                                                           \
    int delete_name(Handle handle, int keyval) {                                                \
        ENTER_MPI();                                                                            \
        int error = check_owner(kind, handle) ?: attribute_delete(handle, keyval);              \
        return owner_result(handle, error);                                                     \
    }

ATTRIBUTE_CALLS(PMPI_Comm_set_attr, PMPI_Comm_get_attr, PMPI_Comm_delete_attr, MPI_Comm,
                OBJECT_COMM)
ATTRIBUTE_CALLS(PMPI_Type_set_attr, PMPI_Type_get_attr, PMPI_Type_delete_attr, MPI_Datatype,
                OBJECT_DATATYPE)
ATTRIBUTE_CALLS(PMPI_Win_set_attr, PMPI_Win_get_attr, PMPI_Win_delete_attr, MPI_Win, OBJECT_WINDOW)
ATTRIBUTE_CALLS(PMPI_Attr_put, PMPI_Attr_get, PMPI_Attr_delete, MPI_Comm, OBJECT_COMM)

// The bindings do not say which kind they meant, so only a null handle can tell.
static int check_any_owner(void *handle) {
    if (handle == MPI_WIN_NULL || object_is(handle, OBJECT_WINDOW))
        return check_owner(OBJECT_WINDOW, handle);
    if (handle == MPI_DATATYPE_NULL || object_is(handle, OBJECT_DATATYPE))
        return check_owner(OBJECT_DATATYPE, handle);
    return check_owner(OBJECT_COMM, handle);
}

int hls_mpi_set_attribute(void *handle, int keyval, enum hls_mpi_attribute_form form,
                          MPI_Aint value) {
    ENTER_MPI_AS("MPI_*_set_attr");
    int error = check_any_owner(handle) ?: attribute_set(handle, keyval, form, value);
    return owner_result(handle, error);
}

int hls_mpi_get_attribute(void *handle, int keyval, MPI_Aint *value, int *found) {
    ENTER_MPI_AS("MPI_*_get_attr");
    void *in_c;
    enum hls_mpi_attribute_form form;
    int error = check_any_owner(handle) ?: attribute_get(handle, keyval, &in_c, &form, found);
    if (!error && *found)
        *value = form == HLS_MPI_ATTRIBUTE_POINTER   ? (MPI_Aint)in_c
                 : form == HLS_MPI_ATTRIBUTE_ADDRESS ? *(MPI_Aint *)in_c
                                                     : *(int *)in_c;
    return owner_result(handle, error);
}
