// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/object/errhandler.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/error_code.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

struct ompi_errhandler_t {
    struct object object;
    enum object_kind serves; // The predefined handlers serve every kind.
    hls_mpi_function *function;
    hls_mpi_errhandler_adapter *adapter;
};

PREDEFINED_STORAGE(ompi_predefined_errhandler_t, struct ompi_errhandler_t, 1024);

#define PREDEFINED_HANDLER(name, kind, handle)              \
    HLS_EXPORT struct ompi_predefined_errhandler_t name = { \
        .value = {PREDEFINED_OBJECT(kind, handle)}}

PREDEFINED_HANDLER(ompi_mpi_errhandler_null, OBJECT_NULL, 0);
PREDEFINED_HANDLER(ompi_mpi_errors_are_fatal, OBJECT_ERRHANDLER, 1);
PREDEFINED_HANDLER(ompi_mpi_errors_return, OBJECT_ERRHANDLER, 2);
// Only Open MPI 5 has the first of these, which ends the whole job here, and only 4 the second.
PREDEFINED_HANDLER(ompi_mpi_errors_abort, OBJECT_ERRHANDLER, 3);
PREDEFINED_HANDLER(ompi_mpi_errors_throw_exceptions, OBJECT_ERRHANDLER, 4);

FORTRAN_CONVERSIONS(Errhandler, MPI_Errhandler, OBJECT_ERRHANDLER, MPI_ERRHANDLER_NULL,
                    MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN, &ompi_mpi_errors_abort,
                    &ompi_mpi_errors_throw_exceptions)

int check_errhandler(MPI_Errhandler errhandler) {
    return object_is(errhandler, OBJECT_ERRHANDLER)
               ? MPI_SUCCESS
               : mpi_error(MPI_ERR_ARG, "the error handler is null or freed");
}

MPI_Errhandler errhandler_create(enum object_kind kind, hls_mpi_function *function) {
    MPI_Errhandler errhandler = hls_allocate(1, sizeof *errhandler);
    *errhandler = (struct ompi_errhandler_t){
        .object = NEW_OBJECT(OBJECT_ERRHANDLER),
        .serves = kind,
        .function = function,
    };
    return errhandler;
}

int check_errhandler_for(enum object_kind kind, MPI_Errhandler errhandler) {
    int error = check_errhandler(errhandler);
    if (!error && !errhandler->object.predefined && errhandler->serves != kind)
        return mpi_error(MPI_ERR_ARG, "the error handler was made for another kind of object");
    return error;
}

int errhandler_set(enum object_kind kind, MPI_Errhandler *slot, MPI_Errhandler errhandler) {
    int error = check_errhandler_for(kind, errhandler);
    if (error)
        return error;
    MPI_Errhandler previous = *slot;
    *slot = errhandler_retain(errhandler);
    errhandler_release(previous);
    return MPI_SUCCESS;
}

MPI_Errhandler errhandler_retain(MPI_Errhandler errhandler) {
    object_retain(&errhandler->object);
    return errhandler;
}

void errhandler_release(MPI_Errhandler errhandler) {
    if (errhandler && object_release(&errhandler->object))
        object_free(&errhandler->object);
}

void hls_mpi_adapt_errhandler(MPI_Errhandler errhandler, hls_mpi_errhandler_adapter *adapter) {
    errhandler->adapter = adapter;
}

static _Noreturn void stop_job(int error, const char *cause) {
    const char *text = error_text(error);
    if (!text || !*text)
        text = hls_format("error code %d", error);
    // Only the low byte of a status reaches the shell, and it must not look like success.
    int status = error & 0xff ? error : EXIT_FAILURE;
    hls_stop(status, "rank %d failed in %s with %s%s%s", hls_rank_of(hls_current_index()),
             self.call ?: "MPI", text, *cause ? "; " : "", cause);
}

int errhandler_invoke(MPI_Errhandler errhandler, void *handle, int error) {
    // Taken in any case, or it would be blamed for a later error.
    const char *cause = take_cause();
    int code = error;
    if (errhandler == MPI_ERRORS_RETURN)
        return error;
    if (errhandler && errhandler->adapter)
        errhandler->adapter(errhandler->function, &handle, &code);
    else if (errhandler && errhandler->function) // With the further arguments that Open MPI gives.
        ((void (*)(void *, int *, ...))errhandler->function)(&handle, &code, self.call, NULL);
    else
        stop_job(error, cause);
    return error;
}

int comm_raise(MPI_Comm comm, int error) {
    if (!object_is(comm, OBJECT_COMM))
        comm = MPI_COMM_WORLD;
    return comm->errhandler ? errhandler_invoke(comm->errhandler, comm, error) : error;
}

DEFINE_CALL(Errhandler_free, errhandler) {
    errhandler_release(*errhandler);
    return give(errhandler, MPI_ERRHANDLER_NULL);
}

ERRHANDLER_CALLS(Comm, OBJECT_COMM, &handle->errhandler)
