// SPDX-License-Identifier: LGPL-3.0-or-later
// Generalised requests, which the user completes.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/request/request.h"
#include "runtime/sync/wait.h"

struct generalized {
    struct ompi_request_t request;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *free;
    MPI_Grequest_cancel_function *cancel;
    void *state;
};

static int call_query(MPI_Request request) {
    struct generalized *user = (struct generalized *)request;
    return user->query ? user->query(user->state, &request->status) : MPI_SUCCESS;
}

static int call_free(MPI_Request request) {
    struct generalized *user = (struct generalized *)request;
    return user->free ? user->free(user->state) : MPI_SUCCESS;
}

static int call_cancel(MPI_Request request) {
    struct generalized *user = (struct generalized *)request;
    bool complete = request->state == REQUEST_COMPLETE;
    return user->cancel ? user->cancel(user->state, complete) : MPI_SUCCESS;
}

static const struct request_class generalized_class = {
    .query = call_query,
    .destroy = call_free,
    .cancel = call_cancel,
};

DEFINE_CALL(Grequest_start, query, free, cancel, state, request) {
    struct generalized *user = request_create(&generalized_class, sizeof *user, MPI_COMM_WORLD);
    *user = (struct generalized){user->request, query, free, cancel, state};
    *request = &user->request;
    return MPI_SUCCESS;
}

DEFINE_CALL(Grequest_complete, request) {
    if (!object_is(request, OBJECT_REQUEST) || request->class != &generalized_class)
        return mpi_error(MPI_ERR_REQUEST, "the request is not a generalised one");
    request_complete(request);
    hls_ring(self.index); // Another thread may be waiting for it.
    return MPI_SUCCESS;
}
