// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/rma/target.h"

struct reach reach_of(const struct target *target) {
    MPI_Datatype type = target->type;
    __int128 last = (__int128)(target->count - 1) * type->extent;
    return (struct reach){type->true_lower_bound + (last < 0 ? last : 0),
                          type->true_lower_bound + (last > 0 ? last : 0) + type->true_extent,
                          target->displacement};
}

// Programs reach the later parts of a shared window through the first, as Open MPI lets them.
static MPI_Aint reachable_bytes(MPI_Win window, const struct exposure *exposure) {
    if (window->flavor != MPI_WIN_FLAVOR_SHARED || !exposure->memory.base)
        return exposure->memory.size;
    const struct region *last = &window->exposures[window->exposure_count - 1].memory;
    return last->base ? last->base + last->size - exposure->memory.base : exposure->memory.size;
}

int check_range(MPI_Win window, int rank, struct exposure *exposure, const struct reach *reach) {
    __int128 start = (__int128)reach->displacement * exposure->unit;
    __int128 low = start + reach->low;
    __int128 high = start + reach->high;
    bool inside =
        window->flavor == MPI_WIN_FLAVOR_DYNAMIC
            ? attached_memory_holds(exposure, (char *)(uintptr_t)low, (char *)(uintptr_t)(high - 1))
            : low >= 0 && high <= reachable_bytes(window, exposure);
    if (inside)
        return MPI_SUCCESS;
    return mpi_error(reach->displacement < 0 ? MPI_ERR_DISP : MPI_ERR_RMA_RANGE,
                     "bytes %lld to %lld are outside the window of rank %d", (long long)low,
                     (long long)high - 1, rank);
}
