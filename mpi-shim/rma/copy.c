// SPDX-License-Identifier: LGPL-3.0-or-later
// Put and get.
#include "mpi-shim/core/request.h"
#include "mpi-shim/rma/target.h"

enum direction {
    PUT,
    GET
};

static inline int copy(enum direction direction, const void *buffer, int count, MPI_Datatype type,
                       const struct target *target) {
    struct span remote;
    int error = check_window(target->window)
                    ?: check_buffer(buffer, count, type) ?: locate(target, &remote);
    if (error || target->rank == MPI_PROC_NULL)
        return error;
    struct span local = span_of(buffer, count, type);
    const struct span *to = direction == PUT ? &remote : &local;
    const struct span *from = direction == PUT ? &local : &remote;
    uintptr_t identity = span_shared_identity(to);
    error = check_fit(to, from);
    if (!error && !(identity && identity == span_shared_identity(from)))
        span_copy(to, 0, from, 0, from->bytes);
    return error;
}

int window_request_result(MPI_Win window, int error, MPI_Request *request) {
    error = error ?: check_given(request);
    if (!error)
        *request = request_create_complete(NULL);
    return window_result(window, error);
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
    return window_result(window, copy(PUT, ARGUMENTS));
}

int PMPI_Get(void *buffer, PARAMETERS) {
    ENTER_MPI();
    return window_result(window, copy(GET, ARGUMENTS));
}

int PMPI_Rput(const void *buffer, PARAMETERS, MPI_Request *request) {
    ENTER_MPI();
    return window_request_result(window, copy(PUT, ARGUMENTS), request);
}

int PMPI_Rget(void *buffer, PARAMETERS, MPI_Request *request) {
    ENTER_MPI();
    return window_request_result(window, copy(GET, ARGUMENTS), request);
}
