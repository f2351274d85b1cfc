// SPDX-License-Identifier: LGPL-3.0-or-later
// Passive-target synchronisation: a readers-writer lock in each member's exposure. Shared holders
// never queue behind a waiting exclusive one, since that could deadlock a correct program.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/rma/order.h"
#include "runtime/job/job.h"
#include "runtime/network/nodes.h"

enum {
    EXCLUSIVE_HOLDER = -1
};

// The lock's operations are sequentially consistent: a waiter announces itself and then tries
// the lock, while a holder lets go and then looks for waiters.
bool lock_try(struct exposure *exposure, enum held_lock kind) {
    int holders = atomic_load(&exposure->lock_holders);
    while (kind == HELD_SHARED ? holders != EXCLUSIVE_HOLDER : holders == 0) {
        int taken = kind == HELD_SHARED ? holders + 1 : EXCLUSIVE_HOLDER;
        if (atomic_compare_exchange_weak(&exposure->lock_holders, &holders, taken))
            return true;
    }
    return false;
}

static void explain_lock(const void *subject, FILE *text) {
    const struct exposure *exposure = subject;
    if (exposure->lock_holders == EXCLUSIVE_HOLDER)
        fprintf(text, "rank %d to unlock the window", exposure->exclusive_holder);
    else
        fputs("the ranks with a shared lock to unlock the window", text);
}

static void acquire(struct exposure *exposure, enum held_lock kind) {
    if (kind != HELD_UNCHECKED && !lock_try(exposure, kind)) {
        atomic_fetch_add(&exposure->lock_waiters, 1);
        WAIT_EXPLAINED(lock_try(exposure, kind), explain_lock, exposure);
        atomic_fetch_sub(&exposure->lock_waiters, 1);
    }
    // Relaxed: it is read only once all ranks sleep.
    if (kind == HELD_EXCLUSIVE)
        atomic_store_explicit(&exposure->exclusive_holder, self.rank, memory_order_relaxed);
}

void lock_release(MPI_Win window, struct exposure *exposure, enum held_lock kind) {
    if (kind == HELD_UNCHECKED)
        return;
    int share = kind == HELD_SHARED ? 1 : EXCLUSIVE_HOLDER;
    bool last = atomic_fetch_sub(&exposure->lock_holders, share) == share;
    if (!last || atomic_load(&exposure->lock_waiters) == 0)
        return;
    for (int i = 0; i < window->exposure_count; i++)
        hls_ring(window_spans_nodes(window)
                     ? i
                     : hls_index_of(group_world_rank(window->comm->group, i)));
}

// Waits for one exposure at a time while holding no other, which its holder might want next.
static void acquire_node(MPI_Win window) {
    struct exposure *exposures = window->exposures;
    for (int awaited = 0;;) {
        acquire(&exposures[awaited], HELD_SHARED);
        int refused = 0;
        while (refused < window->exposure_count &&
               (refused == awaited || lock_try(&exposures[refused], HELD_SHARED)))
            refused++;
        if (refused == window->exposure_count)
            return;
        for (int i = 0; i < refused; i++)
            lock_release(window, &exposures[i], HELD_SHARED);
        if (awaited > refused)
            lock_release(window, &exposures[awaited], HELD_SHARED);
        awaited = refused;
    }
}

void extend_lock_on_all(MPI_Win window, int target) {
    if (!lock_held_on(&window->locks, target)) {
        note_lock(&window->locks, target, HELD_SOON);
        order_lock(window, target, HELD_SHARED);
        note_lock(&window->locks, target, HELD_SHARED);
        hls_ring(self.index); // For other threads.
    }
    WAIT_UNTIL(lock_held_on(&window->locks, target) != HELD_SOON);
}

static void release_member(void *subject, int target) {
    MPI_Win window = subject;
    enum held_lock kind = lock_held_on(&window->locks, target);
    struct exposure *exposure = exposure_of(window, target);
    if (exposure)
        lock_release(window, exposure, kind);
    else if (kind != HELD_UNCHECKED)
        order_unlock(window, target, kind);
}

// Operations on the node are complete already, but a program may be polling with these calls.
static inline int settle(void) {
    enum {
        CALLS_PER_PROGRESS = 8 // It takes as long as a small put.
    };
    static unsigned calls;
    // Orders this rank's puts before its later gets, as a round trip to the target would.
    atomic_thread_fence(memory_order_seq_cst);
    if (++calls % CALLS_PER_PROGRESS == 0 || hls_job->oversubscribed || hls_spans_nodes())
        progress_or_yield();
    return MPI_SUCCESS;
}

static int lock(MPI_Win window, int type, int target, int assertion) {
    if (type != MPI_LOCK_SHARED && type != MPI_LOCK_EXCLUSIVE)
        return mpi_error(MPI_ERR_LOCKTYPE, "lock type %d is neither shared nor exclusive", type);
    int error = check_target(window, target) ?: check_assertion(assertion, MPI_MODE_NOCHECK);
    if (error || target == MPI_PROC_NULL)
        return error;
    if (window->lock_on_all && type == MPI_LOCK_SHARED) {
        window->inner_lock_count++;
        return MPI_SUCCESS;
    }
    if ((window->targets && minds_epochs(window)) || holds_lock(window, target))
        return sync_error("an access epoch on rank %d is open already", target);
    enum held_lock kind = type == MPI_LOCK_SHARED ? HELD_SHARED : HELD_EXCLUSIVE;
    if (assertion & MPI_MODE_NOCHECK)
        kind = HELD_UNCHECKED;
    struct exposure *exposure = exposure_of(window, target);
    if (exposure)
        acquire(exposure, kind);
    else if (kind != HELD_UNCHECKED)
        order_lock(window, target, kind);
    note_lock(&window->locks, target, kind);
    window->lock_count++;
    window->fenced = false;
    return MPI_SUCCESS;
}

static int unlock(MPI_Win window, int target) {
    if (target == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (window->inner_lock_count > 0) {
        window->inner_lock_count--;
        return finish_operations(window, target) ?: settle();
    }
    if (window->lock_on_all || !holds_lock(window, target))
        return sync_error("MPI_Win_lock has not locked rank %d", target);
    int error = finish_operations(window, target);
    release_member(window, target);
    note_lock(&window->locks, target, HELD_NONE);
    window->lock_count--;
    return error ?: settle();
}

static int lock_all(MPI_Win window, int assertion) {
    if ((window->targets && minds_epochs(window)) || holds_any_lock(window))
        return sync_error("an access epoch is open already");
    if (!(assertion & MPI_MODE_NOCHECK))
        acquire_node(window);
    window->lock_on_all = assertion & MPI_MODE_NOCHECK ? HELD_UNCHECKED : HELD_SHARED;
    window->fenced = false;
    return MPI_SUCCESS;
}

int drop_passive_epochs(MPI_Win window) {
    int error = finish_operations(window, MPI_ANY_SOURCE);
    for (int i = 0; window->lock_on_all && i < window->exposure_count; i++)
        lock_release(window, &window->exposures[i], window->lock_on_all);
    drop_locks(&window->locks, release_member, window);
    window->lock_on_all = HELD_NONE;
    window->lock_count = 0;
    window->inner_lock_count = 0;
    return error;
}

DEFINE_CALL(Win_unlock_all, window) {
    if (!window->lock_on_all)
        return sync_error("MPI_Win_lock_all has not been called");
    return drop_passive_epochs(window) ?: settle();
}

DEFINE_CALL(Win_flush, target, window) {
    int error = check_target(window, target);
    if (error || target == MPI_PROC_NULL)
        return error;
    if (!holds_lock(window, target) && minds_epochs(window))
        return sync_error("rank %d is not locked", target);
    return finish_operations(window, target) ?: settle();
}

DEFINE_CALL(Win_flush_all, window) {
    if (!holds_any_lock(window) && minds_epochs(window))
        return sync_error("no rank is locked");
    return finish_operations(window, MPI_ANY_SOURCE) ?: settle();
}

DEFINE_CALL(Win_lock, type, target, assertion, window) {
    return lock(window, type, target, assertion);
}

DEFINE_CALL(Win_unlock, target, window) {
    return check_target(window, target) ?: unlock(window, target);
}

DEFINE_CALL(Win_lock_all, assertion, window) {
    return check_assertion(assertion, MPI_MODE_NOCHECK) ?: lock_all(window, assertion);
}

DEFINE_CALL(Win_sync, window) {
    return settle();
}
