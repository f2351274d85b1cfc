// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the writes to HLS data that separate copies would not have felt: those outside `single`,
// and those of several ranks to the same `concurrent` bytes.
//
//     protection   makes such writes fault, and no others that it can help
//     writers      who may write at the moment: regions, MPI calls and system calls
//     faults       judges each write that faults, and lets it through
//     parts        what ranks have written of `concurrent` data, for reductions
//     overlaps     which rank wrote which of its bytes since the ranks last met
//
// This header is what the rest of HLS tells them.
#pragma once

#include "runtime/export.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether any data is protected. It turns true as the first HLS variable is attached.
HLS_EXPORT extern _Atomic bool hls_checking;

// But for the next two, the functions below may be called only while it is.
#define HLS_IF_CHECKING(call)                                                           \
    (__builtin_expect(atomic_load_explicit(&hls_checking, memory_order_relaxed), false) \
         ? (void)(call)                                                                 \
         : (void)0)

// Unless the checks are off, the first is called while the process has one thread, and the second
// after the preload has set its signal actions and before any rank starts.
HLS_EXPORT void hls_check_prepare(void);
HLS_EXPORT void hls_check_start(void);

// Called once all ranks have ended. Prints what --check has found, and returns whether it has.
HLS_EXPORT bool hls_check_finish(void);

// Whether a debugger has the calling thread. Safe in a signal handler, and at any time.
HLS_EXPORT bool hls_is_traced(void);

// Called first by each new thread, which must not keep the rights of its creator.
HLS_EXPORT void hls_check_thread(void);

// Called first by each signal handler. Returns whether the signal was the checks', and is dealt
// with.
bool hls_check_signal(int number, const siginfo_t *details, void *context);

// Returns what to give sigprocmask in place of `mask`. The kernel kills a thread that faults while
// it blocks SIGSEGV.
static inline const sigset_t *hls_spare_faults(int how, const sigset_t *mask, sigset_t *copy) {
    if (!mask || how == SIG_UNBLOCK)
        return mask;
    *copy = *mask;
    sigdelset(copy, SIGSEGV);
    return copy;
}

// Bracket a system call that fills buffers, which would fail where a store faults. It counts as a
// write by the caller. The first is called for each buffer, and the second as often.
HLS_EXPORT void hls_check_input(void *buffer, size_t size);
HLS_EXPORT void hls_check_input_done(void);

// MPI may write any HLS data. A thread whose call has done so finds this set, and must then call
// the first function as the call ends. It calls the second before it lets other ranks leave a
// collective, whose writes must not find pages open.
HLS_EXPORT extern __thread bool hls_call_has_written __attribute__((tls_model("initial-exec")));
HLS_EXPORT void hls_check_call_ends(void);
HLS_EXPORT void hls_check_call_meets(void);

// Lets any thread and the kernel write these bytes, from a call with `open` to one without.
HLS_EXPORT void hls_check_open(void *start, size_t size, bool open);

// The collectives that a rank has begun.
struct hls_collectives {
    uint32_t whole;   // Those with all ranks of the node.
    uint32_t partial; // The others, since the last of those.
};

// Called as a rank begins a collective.
HLS_EXPORT void hls_check_collective(struct hls_collectives begun);

// A rank that is a process counts its collectives here, and may leave that call out while the
// checks are *idle*: no write of its own has faulted since the last, and no process has changed a
// guard.
HLS_EXPORT extern struct hls_process_epochs {
    struct hls_collectives begun;
    const _Atomic uint64_t *guard_changes;
    _Atomic uint64_t idle_at; // That count, or else HLS_NOT_IDLE.
} hls_process_epochs;

#define HLS_NOT_IDLE UINT64_MAX

// Relaxed: a collective that misses news from another thread or process leaves it to the next.
static inline bool hls_checks_are_idle(void) {
    return atomic_load_explicit(hls_process_epochs.guard_changes, memory_order_relaxed) ==
           atomic_load_explicit(&hls_process_epochs.idle_at, memory_order_relaxed);
}

// Called next, with the first byte, if its output is HLS data.
HLS_EXPORT void hls_check_output(void *start);

// Called for each piece of that output as the collective ends, by one of the ranks that share it.
HLS_EXPORT void hls_check_merged(void *start, size_t size);

// And by each for the last piece, if they are several. `root` is -1 except in a broadcast.
HLS_EXPORT void hls_check_delivered(void *start, size_t size, int root, const char *call);

// Called for each piece of HLS data that another kind of MPI call is to write for rank `index`.
// Returns whether further pieces matter.
HLS_EXPORT bool hls_check_receive(void *start, size_t size, int index, const char *call);

// Whether ranks may have written parts of these bytes, so that their own copies would differ. If
// so, whether those copies would hold nothing but the rank's own parts and zeros. These two may
// be called at any time.
HLS_EXPORT bool hls_check_has_parts(const void *start, size_t size);
HLS_EXPORT bool hls_check_was_zeros(const void *start, size_t size);
