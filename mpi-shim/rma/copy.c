// SPDX-License-Identifier: LGPL-3.0-or-later
// Put and get.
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

static inline int copy(enum action action, const void *buffer, int count, MPI_Datatype type,
                       const struct target *target) {
    struct span remote;
    struct exposure *exposure;
    int error = check_window(target->window) ?: locate(target, &remote, &exposure);
    if (error || target->rank == MPI_PROC_NULL || (error = check_buffer(buffer, count, type)))
        return error;
    struct span local = span_of(buffer, count, type);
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
        order_copy(action, target, remote, local, type);
        return MPI_SUCCESS;
    }
    uintptr_t identity = span_shared_identity(to);
    if (!(identity && identity == span_shared_identity(from)))
        span_copy(to, 0, from, 0, from->bytes);
    return MPI_SUCCESS;
}

int window_request_result(MPI_Win window, int target, int error, MPI_Request *request) {
    error = error ?: check_given(request);
    if (error)
        return window_raise(window, error);
    bool is_over = target == MPI_PROC_NULL || exposure_of(window, target);
    *request = is_over ? &finished_request : orders_request(window, target);
    return MPI_SUCCESS;
}

#define PARAMETERS                                                                   \
    int count, MPI_Datatype type, int rank, MPI_Aint displacement, int target_count, \
        MPI_Datatype target_type, MPI_Win window
#define ARGUMENTS                                             \
    buffer, count, type, &(struct target) {                   \
        window, rank, displacement, target_count, target_type \
    }

int PMPI_Put(const void *buffer, PARAMETERS) {
    ENTER_MPI();
    return window_result(window, copy(ACTION_PUT, ARGUMENTS));
}

int PMPI_Get(void *buffer, PARAMETERS) {
    ENTER_MPI();
    return window_result(window, copy(ACTION_GET, ARGUMENTS));
}

int PMPI_Rput(const void *buffer, PARAMETERS, MPI_Request *request) {
    ENTER_MPI();
    return window_request_result(window, rank, copy(ACTION_PUT, ARGUMENTS), request);
}

int PMPI_Rget(void *buffer, PARAMETERS, MPI_Request *request) {
    ENTER_MPI();
    return window_request_result(window, rank, copy(ACTION_GET, ARGUMENTS), request);
}
