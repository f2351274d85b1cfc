// SPDX-License-Identifier: LGPL-3.0-or-later
// Error handlers of communicators, windows and files; `kind` says which. An object's slot starts
// as a predefined handler, or NULL, and is given to errhandler_release in the end.
//
// The C++ bindings give ompi_mpi_errors_throw_exceptions its behaviour with
// hls_mpi_adapt_errhandler. Until then it is fatal.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/core/object.h"

// These three check their arguments, but for `slot` and `current`.
int errhandler_create(enum object_kind kind, hls_mpi_function *function,
                      MPI_Errhandler *errhandler);
int errhandler_set(enum object_kind kind, MPI_Errhandler *slot, MPI_Errhandler errhandler);
int errhandler_get(MPI_Errhandler current, MPI_Errhandler *errhandler);

// Returns its argument.
MPI_Errhandler errhandler_retain(MPI_Errhandler errhandler);
void errhandler_release(MPI_Errhandler errhandler);

// `handle` is the MPI_Comm, MPI_Win or MPI_File itself. Returns `error`, if it returns.
int errhandler_invoke(MPI_Errhandler errhandler, void *handle, int error);
