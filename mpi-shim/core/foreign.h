// SPDX-License-Identifier: LGPL-3.0-or-later
// What the Fortran and C++ bindings need beyond the C interface: their callbacks take other
// arguments, and attributes remember the language that set them.
#pragma once

#include "mpi-shim/core/mpi.h"
#include "runtime/export.h"

#ifdef __cplusplus
extern "C" {
#endif

// An adapter is called in place of the user's function, which it receives first.
typedef void hls_mpi_function(void);
typedef void hls_mpi_op_adapter(hls_mpi_function *function, void *in, void *inout, int *count,
                                MPI_Datatype *type);
// `handle` points to the MPI_Comm, MPI_Win, MPI_File or MPI_Session.
typedef void hls_mpi_errhandler_adapter(hls_mpi_function *function, void *handle, int *error);

HLS_EXPORT void hls_mpi_adapt_op(MPI_Op op, hls_mpi_op_adapter *adapter);
HLS_EXPORT void hls_mpi_adapt_errhandler(MPI_Errhandler errhandler,
                                         hls_mpi_errhandler_adapter *adapter);

// Open MPI's C++ headers call this after MPI_Op_create. From then on, the function that the op
// was created with takes `function` as a fifth argument.
// NOLINTNEXTLINE(readability-redundant-declaration): mpi.h declares it only for C++.
HLS_EXPORT void ompi_op_set_cxx_callback(MPI_Op op, MPI_User_function *function);

enum hls_mpi_attribute_form {
    HLS_MPI_ATTRIBUTE_POINTER, // C reads the value itself.
    HLS_MPI_ATTRIBUTE_ADDRESS, // C reads a pointer to an MPI_Aint.
    HLS_MPI_ATTRIBUTE_INTEGER, // C reads a pointer to an int.
};

// `handle` is an MPI_Comm, MPI_Win or MPI_Datatype. Both invoke its error handler.
HLS_EXPORT int hls_mpi_set_attribute(void *handle, int keyval, enum hls_mpi_attribute_form form,
                                     MPI_Aint value);
HLS_EXPORT int hls_mpi_get_attribute(void *handle, int keyval, MPI_Aint *value, int *found);

// Makes the keyval's callbacks receive values, and its copy callback return them, as integers
// of `form` cast to pointers. Its extra state is passed to free when the keyval is destroyed.
HLS_EXPORT void hls_mpi_adapt_keyval(int keyval, enum hls_mpi_attribute_form form);

#ifdef __cplusplus
}
#endif
