// SPDX-License-Identifier: LGPL-3.0-or-later
// Error handlers of communicators, windows, files and sessions; `kind` says which. An object's slot
// starts as a valid handler, and is given to errhandler_release in the end.
//
// The C++ bindings give ompi_mpi_errors_throw_exceptions its behaviour with
// hls_mpi_adapt_errhandler. Until then it is fatal.
#pragma once

#include "mpi-shim/core/entry.h"
#include "mpi-shim/core/foreign.h"
#include "mpi-shim/object/comm.h"

int check_errhandler(MPI_Errhandler errhandler);
int check_errhandler_for(enum object_kind kind, MPI_Errhandler errhandler);

MPI_Errhandler errhandler_create(enum object_kind kind, hls_mpi_function *function);

// Fails if the handler is not for that kind.
int errhandler_set(enum object_kind kind, MPI_Errhandler *slot, MPI_Errhandler errhandler);

// Returns its argument.
MPI_Errhandler errhandler_retain(MPI_Errhandler errhandler);
void errhandler_release(MPI_Errhandler errhandler);

// `handle` is the MPI_Comm, MPI_Win, MPI_File or MPI_Session itself. Returns `error`, if it
// returns.
int errhandler_invoke(MPI_Errhandler errhandler, void *handle, int error);

// Defines the four calls of a kind of object. `slot` is an expression of `handle`.
#define ERRHANDLER_CALLS(Name, kind, slot)                                              \
    DEFINE_CALL(Name##_create_errhandler, function, errhandler) {                       \
        return give(errhandler, errhandler_create(kind, (hls_mpi_function *)function)); \
    }                                                                                   \
    DEFINE_CALL(Name##_set_errhandler, handle, errhandler) {                            \
        return errhandler_set(kind, slot, errhandler);                                  \
    }                                                                                   \
    DEFINE_CALL(Name##_get_errhandler, handle, errhandler) {                            \
        return give(errhandler, errhandler_retain(*(slot)));                            \
    }                                                                                   \
    DEFINE_CALL(Name##_call_errhandler, handle, code) {                                 \
        errhandler_invoke(*(slot), handle, code);                                       \
        return MPI_SUCCESS;                                                             \
    }
