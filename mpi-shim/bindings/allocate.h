// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "mpi-shim/core/mpi.h"

#include <stdio.h>
#include <stdlib.h>

// Never returns NULL. A negative count is left for the C function to refuse.
static inline void *allocate(long count, size_t size) {
    size_t bytes = (count > 0 ? count : 1) * size;
    void *memory = malloc(bytes);
    if (memory)
        return memory;
    fprintf(stderr,
            "hlsrun: no memory for %zu bytes of an MPI call's arguments; check its counts\n",
            bytes);
    PMPI_Abort(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
    abort();
}
