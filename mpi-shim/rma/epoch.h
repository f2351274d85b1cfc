// SPDX-License-Identifier: LGPL-3.0-or-later
// What the operations and the synchronisation calls need to know of each other.
#pragma once

#include "mpi-shim/rma/window.h"

#define sync_error(...) mpi_error(MPI_ERR_RMA_SYNC, __VA_ARGS__)

static inline int check_target(MPI_Win window, int target) {
    if ((unsigned)target < (unsigned)window->comm->size || target == MPI_PROC_NULL)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_RANK, "rank %d is outside a window of %d", target, window->comm->size);
}

static inline int check_assertion(int assertion, int allowed) {
    if (!(assertion & ~allowed))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_ASSERT, "assertion %#x does not apply to this call", assertion);
}

static inline bool holds_any_lock(MPI_Win window) {
    return window->lock_on_all || window->lock_count > 0;
}

static inline bool holds_lock(MPI_Win window, int target) {
    return window->lock_on_all || lock_held_on(&window->locks, target);
}

static inline bool has_started(MPI_Win window, int target) {
    return window->targets &&
           group_has(window->targets, group_world_rank(window->comm->group, target));
}

// The lock of an exposure.
bool lock_try(struct exposure *exposure, enum held_lock kind);
void lock_release(MPI_Win window, struct exposure *exposure, enum held_lock kind);

// MPI_Win_lock_all locks a member on another node only when an operation needs it.
void extend_lock_on_all(MPI_Win window, int target);

// Both end what epochs of their kind are open, since programs free windows without doing so.
int drop_passive_epochs(MPI_Win window);
void drop_active_epochs(MPI_Win window);

// Open MPI tracks no epochs on memory that it has allocated, so programs leave them out or nest
// them. That harms nothing here either: every call that synchronises completes all operations.
static inline bool minds_epochs(MPI_Win window) {
    return window->flavor == MPI_WIN_FLAVOR_CREATE || window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
}

// An access epoch on `target` must be open.
static inline int check_access(MPI_Win window, int target) {
    if (window->fenced || holds_lock(window, target) || has_started(window, target) ||
        !minds_epochs(window))
        return MPI_SUCCESS;
    return sync_error("no fence, lock or MPI_Win_start gives access to rank %d", target);
}
