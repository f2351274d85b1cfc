// SPDX-License-Identifier: LGPL-3.0-or-later
// Passive-target synchronisation: a readers-writer lock in each member's exposure. Shared holders
// never queue behind a waiting exclusive one, since that could deadlock a correct program.
#include "mpi-shim/core/progress.h"
#include "mpi-shim/rma/epoch.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

enum {
    EXCLUSIVE_HOLDER = -1
};

// The lock's operations are sequentially consistent: a waiter announces itself and then tries
// the lock, while a holder lets go and then looks for waiters.
static bool try_acquire(struct exposure *exposure, enum held_lock kind) {
    int holders = atomic_load(&exposure->lock_holders);
    while (kind == HELD_SHARED ? holders != EXCLUSIVE_HOLDER : holders == 0) {
        int taken = kind == HELD_SHARED ? holders + 1 : EXCLUSIVE_HOLDER;
        if (atomic_compare_exchange_weak(&exposure->lock_holders, &holders, taken))
            return true;
    }
    return false;
}

static void acquire(struct exposure *exposure, enum held_lock kind) {
    if (kind == HELD_UNCHECKED || try_acquire(exposure, kind))
        return;
    atomic_fetch_add(&exposure->lock_waiters, 1);
    WAIT_UNTIL(try_acquire(exposure, kind));
    atomic_fetch_sub(&exposure->lock_waiters, 1);
}

static void release(MPI_Win window, int target, enum held_lock kind) {
    if (kind == HELD_UNCHECKED)
        return;
    struct exposure *exposure = &window->exposures[target];
    int share = kind == HELD_SHARED ? 1 : EXCLUSIVE_HOLDER;
    bool last = atomic_fetch_sub(&exposure->lock_holders, share) == share;
    if (!last || atomic_load(&exposure->lock_waiters) == 0)
        return;
    for (int member = 0; member < window->comm->size; member++)
        hls_ring(hls_index_of(group_world_rank(window->comm->group, member)));
}

// Waits for one member at a time while holding no other, whom its holder might want next.
static void acquire_all(MPI_Win window) {
    for (int awaited = 0;;) {
        acquire(&window->exposures[awaited], HELD_SHARED);
        int refused = 0;
        while (refused < window->comm->size &&
               (refused == awaited || try_acquire(&window->exposures[refused], HELD_SHARED)))
            refused++;
        if (refused == window->comm->size)
            return;
        for (int member = 0; member < refused; member++)
            release(window, member, HELD_SHARED);
        if (awaited > refused)
            release(window, awaited, HELD_SHARED);
        awaited = refused;
    }
}

// Operations are complete already, but a program may be polling with these calls.
static int settle(void) {
    // Orders this rank's puts before its later gets, as a round trip to the target would.
    atomic_thread_fence(memory_order_seq_cst);
    progress_or_yield();
    return MPI_SUCCESS;
}

static int lock(MPI_Win window, int type, int target, int assertion) {
    if (type != MPI_LOCK_SHARED && type != MPI_LOCK_EXCLUSIVE)
        return mpi_error(MPI_ERR_LOCKTYPE, "lock type %d is neither shared nor exclusive", type);
    int error = check_target(window, target) ?: check_assertion(assertion, MPI_MODE_NOCHECK);
    if (error || target == MPI_PROC_NULL)
        return error;
    if (window->targets.open || holds_lock(window, target))
        return sync_error("an access epoch on rank %d is open already", target);
    enum held_lock kind = type == MPI_LOCK_SHARED ? HELD_SHARED : HELD_EXCLUSIVE;
    if (assertion & MPI_MODE_NOCHECK)
        kind = HELD_UNCHECKED;
    acquire(&window->exposures[target], kind);
    if (!window->locks)
        window->locks = hls_allocate(window->comm->size, sizeof *window->locks);
    window->locks[target] = kind;
    window->lock_count++;
    window->fenced = false;
    return MPI_SUCCESS;
}

static int unlock(MPI_Win window, int target) {
    if (target == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (window->lock_on_all || !holds_lock(window, target))
        return sync_error("MPI_Win_lock has not locked rank %d", target);
    release(window, target, window->locks[target]);
    window->locks[target] = HELD_NONE;
    window->lock_count--;
    return settle();
}

static int lock_all(MPI_Win window, int assertion) {
    if (window->targets.open || holds_any_lock(window))
        return sync_error("an access epoch is open already");
    if (!(assertion & MPI_MODE_NOCHECK))
        acquire_all(window);
    window->lock_on_all = assertion & MPI_MODE_NOCHECK ? HELD_UNCHECKED : HELD_SHARED;
    window->fenced = false;
    return MPI_SUCCESS;
}

static int unlock_all(MPI_Win window) {
    if (!window->lock_on_all)
        return sync_error("MPI_Win_lock_all has not been called");
    for (int member = 0; member < window->comm->size; member++)
        release(window, member, window->lock_on_all);
    window->lock_on_all = HELD_NONE;
    return settle();
}

static int flush(MPI_Win window, int target) {
    int error = check_window(window) ?: check_target(window, target);
    if (error || target == MPI_PROC_NULL)
        return error;
    return holds_lock(window, target) ? settle() : sync_error("rank %d is not locked", target);
}

static int flush_all(MPI_Win window) {
    return check_window(window)
               ?: (holds_any_lock(window) ? settle() : sync_error("no rank is locked"));
}

int PMPI_Win_lock(int type, int target, int assertion, MPI_Win window) {
    ENTER_MPI();
    return window_result(window, check_window(window) ?: lock(window, type, target, assertion));
}

int PMPI_Win_unlock(int target, MPI_Win window) {
    ENTER_MPI();
    int error = check_window(window) ?: check_target(window, target) ?: unlock(window, target);
    return window_result(window, error);
}

int PMPI_Win_lock_all(int assertion, MPI_Win window) {
    ENTER_MPI();
    int error = check_window(window) ?: check_assertion(assertion, MPI_MODE_NOCHECK);
    return window_result(window, error ?: lock_all(window, assertion));
}

int PMPI_Win_unlock_all(MPI_Win window) {
    ENTER_MPI();
    return window_result(window, check_window(window) ?: unlock_all(window));
}

int PMPI_Win_flush(int target, MPI_Win window) {
    ENTER_MPI();
    return window_result(window, flush(window, target));
}

int PMPI_Win_flush_local(int target, MPI_Win window) {
    ENTER_MPI();
    return window_result(window, flush(window, target));
}

int PMPI_Win_flush_all(MPI_Win window) {
    ENTER_MPI();
    return window_result(window, flush_all(window));
}

int PMPI_Win_flush_local_all(MPI_Win window) {
    ENTER_MPI();
    return window_result(window, flush_all(window));
}

int PMPI_Win_sync(MPI_Win window) {
    ENTER_MPI();
    return window_result(window, check_window(window) ?: settle());
}
