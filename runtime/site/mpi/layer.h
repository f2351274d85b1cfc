// SPDX-License-Identifier: LGPL-3.0-or-later
// A thin layer over the site's MPI. A call on private buffers goes on unchanged. HLS data are
// write-protected, so the MPI gets their *open view* instead, which the kernel and the network can
// write and pin. Only collectives need more, since all their members would write the same bytes.
//
//     messages, collectives   the calls that take buffers, with neighbours
//     watch                   which of those buffers need a closer look
//     pieces, mixed, operands where their bytes lie
//     parties                 the members of a communicator that share with this process
//     steps                   what they tell each other of one collective
//     exchange                one member's part in a collective on HLS data
//     requests                completes those that do not block
//     postponed               other calls, while the MPI has yet to get one of those
//     files                   collectives on files, for the same reason
//     persistent              those that are started again and again
//     windows                 one-sided writes to HLS data
//     objects                 handles that are stored in HLS data
//     environment             MPI_Init, sessions and their ends
//
// Bindings call the PMPI_ names, and so do profilers. So those are the ones that do the work, and
// an MPI_ name only leads to its profiler's function, or else to our PMPI_ one.
#pragma once

#ifdef FOR_MPICH
#include "runtime/site/mpi/mpich.h"
#else
#include <mpi.h>
#endif

#include "runtime/job/common.h"

#ifdef LARGE_COUNTS
#define COUNT MPI_Count
#define DISPLACEMENT MPI_Aint
#define SIZE MPI_Count
#define INTERCEPT_UNLESS(Name, ...) INTERCEPT_AS(MPI_##Name##_c, Name, __VA_ARGS__)
#else
#define COUNT int
#define DISPLACEMENT int
#define SIZE MPI_Aint
#define INTERCEPT_UNLESS(Name, ...) INTERCEPT_AS(MPI_##Name, Name, __VA_ARGS__)
#endif

#define LIST(...) __VA_ARGS__

// The MPI's own function of that name. Stops the job if it has none.
void *find_real(const char *name);

// A profiler's function of that name, or NULL.
void *find_profiler(const char *name);

// Begins the definition of a call, which reaches the MPI's own as `real_Name`. If `is_plain`, the
// MPI gets the call as it is, by a jump and with no stack frame. That condition may be tested
// twice, so it can have an effect only where it is true.
//
// The functions are looked up by the first call, since a constructor that is earlier than ours may
// make it. `direct_Name` is the real one too, once it is known that there is no profiler.
#define INTERCEPT_AS(Symbol, Name, parameters, arguments, is_plain)                   \
    HLS_EXPORT int P##Symbol parameters;                                              \
    static typeof(P##Symbol) first_real_##Name, first_front_##Name, intercept_##Name; \
    static typeof(P##Symbol) *_Atomic real_##Name = first_real_##Name;                \
    static typeof(P##Symbol) *_Atomic front_##Name = first_front_##Name;              \
    static typeof(P##Symbol) *_Atomic direct_##Name;                                  \
    static int first_real_##Name parameters {                                         \
        real_##Name = find_real("P" #Symbol);                                         \
        return real_##Name arguments;                                                 \
    }                                                                                 \
    static int first_front_##Name parameters {                                        \
        typeof(P##Symbol) *profiler = find_profiler(#Symbol);                         \
        front_##Name = profiler ?: P##Symbol;                                         \
        direct_##Name = profiler ? NULL : find_real("P" #Symbol);                     \
        return front_##Name arguments;                                                \
    }                                                                                 \
    HLS_EXPORT int Symbol parameters {                                                \
        if (__builtin_expect(direct_##Name && (is_plain), true))                      \
            return direct_##Name arguments;                                           \
        return front_##Name arguments;                                                \
    }                                                                                 \
    int P##Symbol parameters {                                                        \
        if (__builtin_expect(is_plain, true))                                         \
            return real_##Name arguments;                                             \
        return intercept_##Name arguments;                                            \
    }                                                                                 \
    __attribute__((noinline)) static int intercept_##Name parameters

#define INTERCEPT(Name, parameters, arguments) INTERCEPT_UNLESS(Name, parameters, arguments, false)

// The HLS data, or while there is a reason for it all addresses.
extern __attribute__((visibility("hidden"))) struct watched_buffers {
    _Atomic uintptr_t start;
    _Atomic uintptr_t end;
} watched_buffers;

// Adds `change` to those reasons.
void watch_all_buffers(int change);

// MPI_BOTTOM is NULL, and its datatype may lead anywhere. Private memory usually lies above the HLS
// data, so one comparison is enough for it.
static inline bool may_be_shared(const void *buffer) {
    return __builtin_expect((uintptr_t)buffer < watched_buffers.end, false) &&
           ((uintptr_t)buffer >= watched_buffers.start || !buffer);
}

static inline uint32_t hash_of_handle(uintptr_t handle, int bits) {
    return (uint32_t)handle * 0x9e3779b1u >> (32 - bits);
}

static inline char *open_view_of(const void *address) {
    return (char *)((uintptr_t)address + hls_segment.to_open_view);
}

// For a rank that waits for another inside an MPI call. `polls` begins at 0.
void wait_in_call(unsigned *polls);
