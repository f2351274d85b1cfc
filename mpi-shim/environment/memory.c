// SPDX-License-Identifier: LGPL-3.0-or-later
// All memory suits messages and windows equally, so MPI_Alloc_mem draws on the program's own
// allocator. Inside `single` it therefore gives HLS data, as malloc does.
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

int PMPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *base) {
    ENTER_MPI();
    return world_result(check_info(info) ?: check_given(base) ?: allocate(size, base));
}

int PMPI_Free_mem(void *base) {
    ENTER_MPI();
    free(base);
    return MPI_SUCCESS;
}
