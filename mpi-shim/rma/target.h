// SPDX-License-Identifier: LGPL-3.0-or-later
// Turns the target arguments of an operation into memory, refusing what lies outside the window.
#pragma once

#include "mpi-shim/datatype/span.h"
#include "mpi-shim/rma/epoch.h"

#pragma GCC visibility push(hidden)

struct target {
    MPI_Win window;
    int rank;
    MPI_Aint displacement;
    int count;
    MPI_Datatype type;
};

bool attached_memory_holds(struct exposure *exposure, const char *first, const char *last);

static inline int check_range(const struct target *target, struct exposure *exposure) {
    MPI_Datatype type = target->type;
    // Wide enough that no argument can overflow it.
    __int128 reach = (__int128)(target->count - 1) * type->extent;
    __int128 start = (__int128)target->displacement * exposure->unit + type->true_lower_bound;
    __int128 low = start + (reach < 0 ? reach : 0);
    __int128 high = start + (reach > 0 ? reach : 0) + type->true_extent;
    bool inside =
        target->window->flavor == MPI_WIN_FLAVOR_DYNAMIC
            ? attached_memory_holds(exposure, (char *)(uintptr_t)low, (char *)(uintptr_t)(high - 1))
            : low >= 0 && high <= exposure->memory.size;
    if (inside)
        return MPI_SUCCESS;
    return mpi_error(target->displacement < 0 ? MPI_ERR_DISP : MPI_ERR_RMA_RANGE,
                     "bytes %lld to %lld are outside the window of rank %d", (long long)low,
                     (long long)high - 1, target->rank);
}

// Gives an empty span for MPI_PROC_NULL. The window must be valid.
static inline int locate(const struct target *target, struct span *span) {
    *span = span_of_bytes(NULL, 0);
    int error = check_count(target->count)
                    ?: check_type(target->type) ?: check_target(target->window, target->rank);
    if (error || target->rank == MPI_PROC_NULL)
        return error;
    error = check_access(target->window, target->rank);
    if (error || target->count == 0 || target->type->size == 0)
        return error;
    struct exposure *exposure = &target->window->exposures[target->rank];
    *span = span_of(exposure->memory.base + target->displacement * exposure->unit, target->count,
                    target->type);
    return check_range(target, exposure);
}

static inline int check_fit(const struct span *room, const struct span *data) {
    if (data->bytes <= room->bytes)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_TRUNCATE, "%zu bytes do not fit in %zu", data->bytes, room->bytes);
}

// Ends a request-based operation, which is already complete if `error` is 0.
int window_request_result(MPI_Win window, int error, MPI_Request *request);

#pragma GCC visibility pop
