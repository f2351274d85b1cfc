// SPDX-License-Identifier: LGPL-3.0-or-later
// Put and get.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/request/request.h"
#include "mpi-shim/rma/order.h"

static void order_copy(enum action action, const struct target *target, struct span remote,
                       struct span local, MPI_Datatype type) {
    struct operation operation = {
        {.action = action}, target, remote, .input_type = type, .result_type = type};
    *(action == ACTION_PUT ? &operation.input : &operation.result) = local;
    order_operation(&operation);
}

static INLINED int copy(enum action action, struct items items, const struct target *target) {
    struct span remote;
    struct exposure *exposure;
    int error = locate(target, &remote, &exposure);
    if (error || target->rank == MPI_PROC_NULL || (error = check_items(items)))
        return error;
    struct span local = span_of_items(items);
    const struct span *to = action == ACTION_PUT ? &remote : &local;
    const struct span *from = action == ACTION_PUT ? &local : &remote;
    error = check_fit(to, from);
    if (error)
        return error;
    if (action == ACTION_GET)
        ANNOUNCE_WRITE(to, self.index);
    else if (exposure)
        ANNOUNCE_WRITE(to, target_index(target));
    if (!exposure) {
        order_copy(action, target, remote, local, items.type);
        return MPI_SUCCESS;
    }
    uintptr_t identity = span_shared_identity(to);
    if (!(identity && identity == span_shared_identity(from)))
        span_copy(to, 0, from, 0, from->bytes);
    return MPI_SUCCESS;
}

MPI_Request request_for_operation(const struct target *target) {
    bool is_over = target->rank == MPI_PROC_NULL || exposure_of(target->window, target->rank);
    return is_over ? &finished_request : orders_request(target->window, target->rank);
}

DEFINE_CALL(Put, items, rank, displacement, count, type, window, request) {
    struct target target = {window, rank, displacement, count, type};
    return copy(ACTION_PUT, items, &target) ?: give_request(&target, request);
}

DEFINE_CALL(Get, items, rank, displacement, count, type, window, request) {
    struct target target = {window, rank, displacement, count, type};
    return copy(ACTION_GET, items, &target) ?: give_request(&target, request);
}
