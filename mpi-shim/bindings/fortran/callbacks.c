// SPDX-License-Identifier: LGPL-3.0-or-later
// Reductions, error handlers, generalised requests and data representations written in Fortran.
#include "mpi-shim/bindings/allocate.h"
#include "mpi-shim/bindings/fortran/convert.h"

typedef void op_function(void *in, void *inout, int *count, int *type);

static void call_op(hls_mpi_function *function, void *in, void *inout, int *count,
                    MPI_Datatype *type) {
    int handle = PMPI_Type_c2f(*type);
    ((op_function *)function)(in, inout, count, &handle);
}

HLS_EXPORT void pmpi_op_create_(MPI_User_function *function, int *commutes, int *op, int *ierror) {
    MPI_Op c_op;
    int error = PMPI_Op_create(function, *commutes, &c_op);
    if (!error) {
        hls_mpi_adapt_op(c_op, call_op);
        *op = PMPI_Op_c2f(c_op);
    }
    set_error(ierror, error);
}

typedef void errhandler_function(int *handle, int *error);

#define CREATE_ERRHANDLER(name, Name)                                                              \
    static void call_##name##_errhandler(hls_mpi_function *function, void *c_handle, int *error) { \
        int handle = PMPI_##Name##_c2f(*(MPI_##Name *)c_handle);                                   \
        ((errhandler_function *)function)(&handle, error);                                         \
    }                                                                                              \
    HLS_EXPORT void pmpi_##name##_create_errhandler_(MPI_##Name##_errhandler_function *function,   \
                                                     int *errhandler, int *ierror) {               \
        MPI_Errhandler c_errhandler;                                                               \
        int error = PMPI_##Name##_create_errhandler(function, &c_errhandler);                      \
        if (!error) {                                                                              \
            hls_mpi_adapt_errhandler(c_errhandler, call_##name##_errhandler);                      \
            *errhandler = PMPI_Errhandler_c2f(c_errhandler);                                       \
        }                                                                                          \
        set_error(ierror, error);                                                                  \
    }

CREATE_ERRHANDLER(comm, Comm)
CREATE_ERRHANDLER(file, File)
CREATE_ERRHANDLER(session, Session)
CREATE_ERRHANDLER(win, Win)

HLS_EXPORT void pmpi_errhandler_create_(MPI_Comm_errhandler_function *function, int *errhandler,
                                        int *ierror) {
    pmpi_comm_create_errhandler_(function, errhandler, ierror);
}

typedef void query_function(MPI_Aint *state, MPI_Status *status, int *ierror);
typedef void free_function(MPI_Aint *state, int *ierror);
typedef void cancel_function(MPI_Aint *state, int *complete, int *ierror);

struct generalized {
    query_function *query;
    free_function *free;
    cancel_function *cancel;
    MPI_Aint *state; // As in Open MPI, the callbacks may update the caller's variable.
};

static int call_query(void *state, MPI_Status *status) {
    struct generalized *user = state;
    int error = MPI_SUCCESS;
    user->query(user->state, status, &error);
    return error;
}

static int call_free(void *state) {
    TEMPORARY struct generalized *user = state;
    int error = MPI_SUCCESS;
    user->free(user->state, &error);
    return error;
}

static int call_cancel(void *state, int complete) {
    struct generalized *user = state;
    int error = MPI_SUCCESS;
    user->cancel(user->state, &complete, &error);
    return error;
}

HLS_EXPORT void pmpi_grequest_start_(query_function *query, free_function *release,
                                     cancel_function *cancel, MPI_Aint *state, int *request,
                                     int *ierror) {
    struct generalized *user = allocate(1, sizeof *user);
    *user = (struct generalized){query, release, cancel, state};
    MPI_Request c_request;
    int error = PMPI_Grequest_start(call_query, call_free, call_cancel, user, &c_request);
    if (error)
        free(user);
    else
        *request = PMPI_Request_c2f(c_request);
    set_error(ierror, error);
}

typedef void conversion_function(void *buffer, int *type, int *count, void *file_buffer,
                                 MPI_Offset *position, MPI_Aint *state, int *ierror);
typedef void extent_function(int *type, MPI_Aint *extent, MPI_Aint *state, int *ierror);

struct representation {
    conversion_function *read, *write;
    extent_function *extent;
    MPI_Aint state;
};

// Only its address matters.
HLS_EXPORT void mpi_conversion_fn_null_(void) {
}

#define CALL_CONVERSION(direction)                                                              \
    static int call_##direction(void *buffer, MPI_Datatype type, int count, void *file_buffer,  \
                                MPI_Offset position, void *state) {                             \
        struct representation *user = state;                                                    \
        int handle = PMPI_Type_c2f(type), error = MPI_SUCCESS;                                  \
        user->direction(buffer, &handle, &count, file_buffer, &position, &user->state, &error); \
        return error;                                                                           \
    }

CALL_CONVERSION(read)
CALL_CONVERSION(write)

static int call_extent(MPI_Datatype type, MPI_Aint *extent, void *state) {
    struct representation *user = state;
    int handle = PMPI_Type_c2f(type), error = MPI_SUCCESS;
    user->extent(&handle, extent, &user->state, &error);
    return error;
}

HLS_EXPORT void pmpi_register_datarep_(char *name, conversion_function *read,
                                       conversion_function *write, extent_function *extent,
                                       MPI_Aint *state, int *ierror, int name_length) {
    TEMPORARY char *c_name = string_from_fortran(name, name_length);
    conversion_function *none = (conversion_function *)mpi_conversion_fn_null_;
    struct representation *user = allocate(1, sizeof *user);
    *user = (struct representation){read, write, extent, *state};
    int error = PMPI_Register_datarep(c_name, read == none ? NULL : call_read,
                                      write == none ? NULL : call_write, call_extent, user);
    if (error)
        free(user);
    set_error(ierror, error);
}
