// SPDX-License-Identifier: LGPL-3.0-or-later
// The frame of every MPI function. Each rank has its own clone of the shim, so plain globals are
// per rank, and one lock per rank makes them safe for its threads.
//
// Internal functions return an error class, which is 0 for success, so `?:` chains them. Only the
// entry point (entry.h) hands it to an error handler.
#pragma once

#include "mpi-shim/core/mpi.h"
#include "runtime/check/check.h"

#include <stdbool.h>
#include <stddef.h>

// For what becomes part of each entry point. There most fields of the structures that it takes are
// constants, and the rest stay in registers.
#define INLINED __attribute__((always_inline)) inline

enum call_mode {
    CALLS_REFUSED, // Before MPI_Init and after MPI_Finalize.
    CALLS_DIRECT,
    CALLS_LOCKED,
};

struct self {
    enum call_mode mode;
    int rank;         // In MPI_COMM_WORLD.
    int index;        // On the node.
    const char *call; // The outermost MPI function in progress, or NULL.
};

// Hidden, so that every call reaches it without the global offset table.
extern struct self self __attribute__((visibility("hidden")));

struct call_frame {
    const char *outer_call;
    bool locked;
};

// Takes the lock, which is recursive, or stops the job if MPI is not running.
void lock_or_refuse(const char *function);
void lock_rank(void);
void unlock_rank(void);

// Lets the rank's other threads in, however deeply this one has locked, until the second call.
struct call_suspension {
    const char *call;
    unsigned depth;
};
struct call_suspension suspend_call(void);
void resume_call(struct call_suspension suspension);

static inline struct call_frame enter_call(const char *function, bool locked) {
    if (__builtin_expect(locked, false))
        lock_or_refuse(function);
    struct call_frame frame = {self.call, locked};
    self.call = frame.outer_call ?: function;
    return frame;
}

static inline void leave_call(const struct call_frame *frame) {
    self.call = frame->outer_call;
    if (__builtin_expect(frame->locked, false))
        unlock_rank();
    if (__builtin_expect(hls_call_has_written, false))
        hls_check_call_ends();
}

#define CALL_FRAME __attribute__((cleanup(leave_call), unused)) struct call_frame call_frame
#define ENTER_MPI_AS(function) CALL_FRAME = enter_call(function, self.mode != CALLS_DIRECT)

// The name drops the P of PMPI_.
#define ENTER_MPI() ENTER_MPI_AS(&__func__[1])

// For the calls that are also valid before MPI_Init and after MPI_Finalize.
#define ENTER_MPI_AT_ANY_TIME() CALL_FRAME = enter_call(&__func__[1], self.mode == CALLS_LOCKED)

// Notes the cause, for the message of MPI_ERRORS_ARE_FATAL.
void note_cause(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

// Returns the cause last noted, or "", and forgets it.
const char *take_cause(void);

// Evaluates to `class`, with a cause like "rank 7 is outside a communicator of 4".
#define mpi_error(class, ...) (note_cause(__VA_ARGS__), (class))

static inline int check_pointer(const void *pointer, const char *name) {
    return pointer ? MPI_SUCCESS : mpi_error(MPI_ERR_ARG, "argument '%s' is NULL", name);
}

#define check_given(argument) check_pointer(argument, #argument)

// Stores `value` through an output argument, and succeeds.
#define give(output, value) (*(output) = (value), MPI_SUCCESS)

static inline int check_count(MPI_Count count) {
    return count >= 0 ? MPI_SUCCESS : mpi_error(MPI_ERR_COUNT, "count %lld is negative", count);
}
