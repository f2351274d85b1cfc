// SPDX-License-Identifier: LGPL-3.0-or-later
// All memory suits messages and windows equally, so MPI_Alloc_mem draws on the program's own
// allocator. Inside `single` it therefore gives HLS data, as malloc does.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "mpi-shim/object/info.h"

#include "runtime/export.h"

#include <stdlib.h>

static int allocate(MPI_Aint size, void **base) {
    if (size < 0)
        return mpi_error(MPI_ERR_ARG, "size %td is negative", size);
    if (posix_memalign(base, HLS_CACHE_LINE, size ?: 1) != 0)
        return mpi_error(MPI_ERR_NO_MEM, "%td bytes do not fit in memory", size);
    return MPI_SUCCESS;
}

DEFINE_CALL(Alloc_mem, size, info, base) {
    return allocate(size, base);
}

DEFINE_CALL(Free_mem, base) {
    free(base);
    return MPI_SUCCESS;
}
