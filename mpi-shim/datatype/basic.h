// SPDX-License-Identifier: LGPL-3.0-or-later
// What the predefined datatypes mean to reductions and to external32.
#pragma once

#include "mpi-shim/datatype/datatype.h"

// How a value is held.
enum number {
    NUMBER_NONE,
    NUMBER_INT8,
    NUMBER_INT16,
    NUMBER_INT32,
    NUMBER_INT64,
    NUMBER_UINT8,
    NUMBER_UINT16,
    NUMBER_UINT32,
    NUMBER_UINT64,
    NUMBER_FLOAT,
    NUMBER_DOUBLE,
    NUMBER_LONG_DOUBLE,
    NUMBER_QUAD,
    NUMBER_FLOAT_COMPLEX,
    NUMBER_DOUBLE_COMPLEX,
    NUMBER_LONG_DOUBLE_COMPLEX,
    NUMBER_QUAD_COMPLEX,
    NUMBER_SHORT_INT,
    NUMBER_INT_INT,
    NUMBER_LONG_INT,
    NUMBER_FLOAT_INT,
    NUMBER_DOUBLE_INT,
    NUMBER_LONG_DOUBLE_INT,
    NUMBER_FLOAT_FLOAT,
    NUMBER_DOUBLE_DOUBLE,
    NUMBER_COUNT,
};

// The standard's groups of types, which say what operations apply.
enum family {
    FAMILY_NONE = 0,
    FAMILY_INTEGER = 1 << 0,
    FAMILY_FORTRAN_INTEGER = 1 << 1,
    FAMILY_REAL = 1 << 2,
    FAMILY_COMPLEX = 1 << 3,
    FAMILY_LOGICAL = 1 << 4,
    FAMILY_BYTE = 1 << 5,
    FAMILY_PAIR = 1 << 6,
};

enum {
    BASIC_TYPE_COUNT = 77
};

struct basic {
    uint8_t number;
    uint8_t family;
    uint8_t external_size;
    uint8_t members[2]; // The Fortran handles of a pair's.
    char name[32];
};

// Both take a Fortran handle below BASIC_TYPE_COUNT.
MPI_Datatype basic_type(int handle);
const struct basic *basic_facts(int handle);
