// SPDX-License-Identifier: LGPL-3.0-or-later
// Turns the target arguments of an operation into memory, refusing what lies outside the window.
#pragma once

#include "mpi-shim/datatype/span.h"
#include "mpi-shim/op/kernels.h"
#include "mpi-shim/rma/epoch.h"

struct target {
    MPI_Win window;
    int rank;
    MPI_Aint displacement;
    int count;
    MPI_Datatype type;
};

bool attached_memory_holds(struct exposure *exposure, const char *first, const char *last);
void detach_all(struct exposure *exposure);

// The bytes that an operation may touch, from its displacement. No argument can overflow them.
struct reach {
    __int128 low;
    __int128 high;
    MPI_Aint displacement;
};

struct reach reach_of(const struct target *target);
int check_range(MPI_Win window, int rank, struct exposure *exposure, const struct reach *reach);

static inline char *displaced(const struct exposure *exposure, MPI_Aint displacement) {
    return exposure->memory.base + displacement * exposure->unit;
}

// Settles the usual case without the wide arithmetic of check_range.
static inline bool is_plainly_inside(const struct exposure *exposure, MPI_Aint displacement,
                                     const struct span *span) {
    size_t size = exposure->memory.size;
    size_t offset = (uintptr_t)span->base - (uintptr_t)exposure->memory.base;
    return !span->layout && (size_t)displacement <= UINT32_MAX && offset <= size &&
           span->bytes <= size - offset;
}

// Gives an empty span for MPI_PROC_NULL. For a target on another node, it gives no exposure and a
// span as if from address 0. The window must be valid.
static INLINED int locate(const struct target *target, struct span *span,
                          struct exposure **exposure) {
    *span = span_of_bytes(NULL, 0);
    *exposure = NULL;
    int error = check_count(target->count)
                    ?: check_type(target->type) ?: check_target(target->window, target->rank);
    if (error || target->rank == MPI_PROC_NULL)
        return error;
    *exposure = exposure_of(target->window, target->rank);
    error = check_access(target->window, target->rank);
    if (error || target->count == 0 || target->type->size == 0)
        return error;
    if (!*exposure) {
        *span = span_of(NULL, target->count, target->type);
        return MPI_SUCCESS;
    }
    *span = span_of(displaced(*exposure, target->displacement), target->count, target->type);
    if (is_plainly_inside(*exposure, target->displacement, span))
        return MPI_SUCCESS;
    struct reach reach = reach_of(target);
    return check_range(target->window, target->rank, *exposure, &reach);
}

// The target must be on this node.
static inline int target_index(const struct target *target) {
    return hls_index_of(group_world_rank(target->window->comm->group, target->rank));
}

static inline int check_fit(const struct span *room, const struct span *data) {
    if (data->bytes <= room->bytes)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_TRUNCATE, "%zu bytes do not fit in %zu", data->bytes, room->bytes);
}

// Without a kernel, the input replaces what is there.
struct accumulation {
    kernel *kernel;
    int basic;
};

// The atomic operations on `memory` of this node. `output` may be NULL.
void accumulate_at(struct exposure *exposure, const struct span *memory, const struct span *input,
                   const struct span *output, struct accumulation how);
void swap_at(struct exposure *exposure, const struct span *memory, const void *replacement,
             const void *expected, void *found);

// For the operation that has just been started.
MPI_Request request_for_operation(const struct target *target);

// Only the request-based calls have a `request`.
static inline int give_request(const struct target *target, MPI_Request *request) {
    return request ? give(request, request_for_operation(target)) : MPI_SUCCESS;
}
