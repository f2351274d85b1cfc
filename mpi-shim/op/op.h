// SPDX-License-Identifier: LGPL-3.0-or-later
// Reduction operations, and their application to items of a datatype.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/op/kernels.h"

struct ompi_op_t {
    struct object object;
    uint8_t code;
    uint8_t families; // Of the types that a predefined operation applies to.
    bool commutes;
    MPI_User_function *function;
    hls_mpi_op_adapter *adapter;
    MPI_User_function *cxx_function;
};

struct reducer {
    MPI_Op op;
    MPI_Datatype type;
    kernel *kernel; // NULL for a user's operation.
};

// Checks that a reduction may apply `op` to `type`, which is valid.
int reducer_prepare(struct reducer *reducer, MPI_Op op, MPI_Datatype type);

// right[i] = left[i] op right[i], on buffers of the reducer's type.
void reducer_apply(const struct reducer *reducer, void *left, void *right, size_t count);

// The kernel of a predefined operation for the basic type with that Fortran handle.
int find_kernel(MPI_Op op, int basic, kernel **found);

static inline int check_op(MPI_Op op) {
    return object_is(op, OBJECT_OP) ? MPI_SUCCESS
                                    : mpi_error(MPI_ERR_OP, "the operation is null or freed");
}

void op_release(MPI_Op op);
