// SPDX-License-Identifier: LGPL-3.0-or-later
// Error handlers written in C++, and the one that throws.
#include "mpi-shim/bindings/cxx/wrap.h"

template <typename Class, typename Handle>
static void call_errhandler(hls_mpi_function *function, void *handle, int *error) {
    auto *handler = reinterpret_cast<typename Class::Errhandler_function *>(function);
    with_object(*static_cast<Handle *>(handle), [&](Class &&object) { handler(object, error); });
}

template <typename Class, typename Handle>
static MPI::Errhandler create_errhandler(int create(void (*)(Handle *, int *, ...),
                                                    MPI_Errhandler *),
                                         typename Class::Errhandler_function *function) {
    MPI_Errhandler errhandler = MPI_ERRHANDLER_NULL;
    auto *untyped = reinterpret_cast<hls_mpi_function *>(function);
    if (create(reinterpret_cast<void (*)(Handle *, int *, ...)>(untyped), &errhandler) ==
        MPI_SUCCESS)
        hls_mpi_adapt_errhandler(errhandler, call_errhandler<Class, Handle>);
    return errhandler;
}

MPI::Errhandler MPI::Comm::Create_errhandler(Errhandler_function *function) {
    return create_errhandler<Comm>(MPI_Comm_create_errhandler, function);
}

MPI::Errhandler MPI::File::Create_errhandler(Errhandler_function *function) {
    return create_errhandler<File>(MPI_File_create_errhandler, function);
}

MPI::Errhandler MPI::Win::Create_errhandler(Errhandler_function *function) {
    return create_errhandler<Win>(MPI_Win_create_errhandler, function);
}

static void throw_exception(hls_mpi_function *, void *, int *error) {
    MPI::mpi_errno = *error;
    throw MPI::Exception(*error);
}

// MPI::Init calls it, but a program may start with the MPI_Init of C.
__attribute__((constructor)) void MPI::InitializeIntercepts() {
    hls_mpi_adapt_errhandler(THROWING_ERRHANDLER, throw_exception);
}
