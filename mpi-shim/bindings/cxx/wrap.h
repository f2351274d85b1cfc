// SPDX-License-Identifier: LGPL-3.0-or-later
// Callbacks written in C++ receive objects where those of C receive handles.
#pragma once

#include "mpi-shim/core/foreign.h"

// libmpi defines it, though mpi.h does not declare it.
extern "C" ompi_predefined_errhandler_t ompi_mpi_errors_throw_exceptions;
#define THROWING_ERRHANDLER OMPI_PREDEFINED_GLOBAL(MPI_Errhandler, ompi_mpi_errors_throw_exceptions)

// Calls `use` with the handle as an object. A communicator's has its most derived class.
template <typename Use> static auto with_object(MPI_Comm comm, Use use) {
    int inter = 0, topology = MPI_UNDEFINED;
    if (comm != MPI_COMM_NULL) {
        PMPI_Comm_test_inter(comm, &inter);
        PMPI_Topo_test(comm, &topology);
    }
    if (inter)
        return use(MPI::Intercomm(comm));
    if (topology == MPI_CART)
        return use(MPI::Cartcomm(comm));
    if (topology == MPI_GRAPH)
        return use(MPI::Graphcomm(comm));
    return use(MPI::Intracomm(comm));
}

template <typename Use> static auto with_object(MPI_Datatype type, Use use) {
    return use(MPI::Datatype(type));
}

template <typename Use> static auto with_object(MPI_File file, Use use) {
    return use(MPI::File(file));
}

template <typename Use> static auto with_object(MPI_Win window, Use use) {
    return use(MPI::Win(window));
}
