// SPDX-License-Identifier: LGPL-3.0-or-later
// Starting, cancelling and freeing requests.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/request/request.h"

static int check_request(const MPI_Request *request) {
    if (request && object_is(*request, OBJECT_REQUEST))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_REQUEST, "the request is null or freed");
}

static int start(MPI_Request request) {
    if (!request->class->start || request->state != REQUEST_INACTIVE)
        return mpi_error(MPI_ERR_REQUEST, "the request is active or not persistent");
    request->state = REQUEST_PENDING;
    request->status = (MPI_Status)EMPTY_STATUS;
    return request->class->start(request);
}

DEFINE_CALL(Start, request) {
    int error = check_request(request);
    return error ? world_result(error) : comm_result((*request)->comm, start(*request));
}

DEFINE_CALL(Startall, count, requests) {
    if (count < 0)
        return world_result(mpi_error(MPI_ERR_ARG, "count %d is negative", count));
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++)
        error = PMPI_Start(requests ? &requests[i] : NULL);
    return error;
}

DEFINE_CALL(Cancel, request) {
    int error = check_request(request);
    if (error || !(*request)->class->cancel)
        return world_result(error);
    return comm_result((*request)->comm, (*request)->class->cancel(*request));
}

static int free_request(MPI_Request *handle) {
    MPI_Request request = *handle;
    *handle = MPI_REQUEST_NULL;
    if (request->state != REQUEST_PENDING)
        return request_destroy(request);
    request->abandoned = true;
    return MPI_SUCCESS;
}

DEFINE_CALL(Request_free, request) {
    return check_request(request) ?: free_request(request);
}

DEFINE_CALL(Test_cancelled, status, flag) {
    return give(flag, status->_cancelled != 0);
}

DEFINE_CALL(Status_set_cancelled, status, flag) {
    status->_cancelled = flag;
    return MPI_SUCCESS;
}
