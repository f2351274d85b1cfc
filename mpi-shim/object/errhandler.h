// SPDX-License-Identifier: LGPL-3.0-or-later
// Error handlers of communicators, windows, files and sessions; `kind` says which. An object's slot
// starts as a valid handler, and is given to errhandler_release in the end.
//
// The C++ bindings give ompi_mpi_errors_throw_exceptions its behaviour with
// hls_mpi_adapt_errhandler. Until then it is fatal.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/object/comm.h"

int check_errhandler_for(enum object_kind kind, MPI_Errhandler errhandler);

// These two check their arguments, but for `slot`.
int errhandler_create(enum object_kind kind, hls_mpi_function *function,
                      MPI_Errhandler *errhandler);
int errhandler_set(enum object_kind kind, MPI_Errhandler *slot, MPI_Errhandler errhandler);

// Returns its argument.
MPI_Errhandler errhandler_retain(MPI_Errhandler errhandler);
void errhandler_release(MPI_Errhandler errhandler);

// `handle` is the MPI_Comm, MPI_Win, MPI_File or MPI_Session itself. Returns `error`, if it
// returns.
int errhandler_invoke(MPI_Errhandler errhandler, void *handle, int error);

// Defines the four calls of a kind of object. `slot` is an expression of `handle`.
// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are parts of names.
#define ERRHANDLER_CALLS(Name, kind, check, slot, raise)                                        \
    int PMPI_##Name##_create_errhandler(MPI_##Name##_errhandler_function *function,             \
                                        MPI_Errhandler *errhandler) {                           \
        ENTER_MPI_AT_ANY_TIME();                                                                \
        return world_result(errhandler_create(kind, (hls_mpi_function *)function, errhandler)); \
    }                                                                                           \
    int PMPI_##Name##_set_errhandler(MPI_##Name handle, MPI_Errhandler errhandler) {            \
        ENTER_MPI();                                                                            \
        int error = check(handle) ?: errhandler_set(kind, slot, errhandler);                    \
        return error ? raise(handle, error) : MPI_SUCCESS;                                      \
    }                                                                                           \
    int PMPI_##Name##_get_errhandler(MPI_##Name handle, MPI_Errhandler *errhandler) {           \
        ENTER_MPI();                                                                            \
        int error = check(handle) ?: give(errhandler, errhandler_retain(*(slot)));              \
        return error ? raise(handle, error) : MPI_SUCCESS;                                      \
    }                                                                                           \
    int PMPI_##Name##_call_errhandler(MPI_##Name handle, int code) {                            \
        ENTER_MPI();                                                                            \
        int error = check(handle);                                                              \
        raise(handle, error ?: code);                                                           \
        return error;                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
