// SPDX-License-Identifier: LGPL-3.0-or-later
// The arithmetic of the predefined operations.
#pragma once

#include "mpi-shim/datatype/basic.h"

// The values are the Fortran handles.
enum op_code {
    OP_USER,
    OP_MAX,
    OP_MIN,
    OP_SUM,
    OP_PROD,
    OP_LAND,
    OP_BAND,
    OP_LOR,
    OP_BOR,
    OP_LXOR,
    OP_BXOR,
    OP_MAXLOC,
    OP_MINLOC,
    OP_REPLACE,
    OP_NO_OP,
};

// result[i] = left[i] op right[i]. `result` may be either operand, but not overlap it otherwise.
typedef void kernel(void *result, const void *left, const void *right, size_t count);

// NULL if there is none.
kernel *kernel_for(enum op_code code, enum number number);
