// SPDX-License-Identifier: LGPL-3.0-or-later
// One-sided communication between nodes. The origin sends an *order* (orders.c), and the target's
// *service* carries it out whenever that rank makes progress (service.c).
//
// A service takes orders one at a time and answers each, with the data that was asked for and with
// an error class for a tag. So an origin knows nothing about the target's memory, and an operation
// is complete when its answer has come.
#pragma once

#include "mpi-shim/rma/target.h"

#include <sys/param.h>

enum action {
    ACTION_PUT,
    ACTION_GET,
    ACTION_ACCUMULATE,
    ACTION_SWAP, // The data is the replacement, and then the expected value.
    ACTION_LOCK, // Has no answer, but TAG_GRANTED in the end.
    ACTION_UNLOCK,
};

// The target's flat layout follows it, and then the data.
struct order {
    enum action action;
    enum held_lock lock;
    MPI_Fint op;
    int basic;
    bool fetches;
    bool data_comes_apart; // With TAG_DATA, from buffer to buffer.
    struct reach reach;
    ptrdiff_t offset; // Of the span's base from the displacement.
    size_t bytes;     // Of the span.
    size_t layout_bytes;
    size_t data_bytes;
};

static inline size_t order_data_offset(const struct order *order) {
    return sizeof *order + roundup(order->layout_bytes, _Alignof(max_align_t));
}

void orders_open(MPI_Win window);

// `order` says what to do, and the rest is filled in. `remote` is from locate. `result` has
// `result_type`, and is empty if nothing is fetched.
struct operation {
    struct order order;
    const struct target *target;
    struct span remote;
    struct span input;
    MPI_Datatype input_type;
    struct span result;
    MPI_Datatype result_type;
};
void order_operation(struct operation *operation);

// The first waits for the lock. The second does not wait for its release.
void order_lock(MPI_Win window, int target, enum held_lock kind);
void order_unlock(MPI_Win window, int target, enum held_lock kind);

// Waits for the answers so far from `target`, or with MPI_ANY_SOURCE from all. Returns the first
// error that any answer has brought since the last call.
int orders_finish(MPI_Win window, int target);

// A request that completes when orders_finish would return.
MPI_Request orders_request(MPI_Win window, int target);

static inline int finish_operations(MPI_Win window, int target) {
    return window_spans_nodes(window) ? orders_finish(window, target) : MPI_SUCCESS;
}

void service_open(MPI_Win window);

// All members must have finished their orders.
void service_close(MPI_Win window);
