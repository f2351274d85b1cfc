// SPDX-License-Identifier: LGPL-3.0-or-later
// MPI_SIZEOF, which both Fortran libraries hold. aliases.awk adds the procedures for arrays.
#include "runtime/export.h"

#define SIZEOF(type, bytes)                                                             \
    HLS_EXPORT void pmpi_sizeof_##type##_scalar_(void *value, int *size, int *ierror) { \
        (void)value;                                                                    \
        *size = (bytes);                                                                \
        if (ierror)                                                                     \
            *ierror = 0;                                                                \
    }

SIZEOF(character, 1)
SIZEOF(logical, 4)
SIZEOF(int8, 1)
SIZEOF(int16, 2)
SIZEOF(int32, 4)
SIZEOF(int64, 8)
SIZEOF(real32, 4)
SIZEOF(real64, 8)
SIZEOF(real128, 16)
SIZEOF(complex32, 8)
SIZEOF(complex64, 16)
SIZEOF(complex128, 32)
