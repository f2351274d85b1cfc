// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/request/request.h"

PREDEFINED_STORAGE(ompi_predefined_request_t, struct ompi_request_t, 256);

struct ompi_predefined_request_t ompi_request_null = {
    .value.object = PREDEFINED_OBJECT(OBJECT_NULL, 0),
};

static const struct request_class finished_class;

struct ompi_request_t finished_request = {
    PREDEFINED_OBJECT(OBJECT_REQUEST, 1),
    REQUEST_COMPLETE,
    .class = &finished_class,
    .status = EMPTY_STATUS,
};

FORTRAN_CONVERSIONS(Request, MPI_Request, OBJECT_REQUEST, MPI_REQUEST_NULL, &finished_request)

struct request_pool request_pool;

MPI_Request request_create_complete(MPI_Comm comm) {
    MPI_Request request = request_create(&finished_class, sizeof *request, comm);
    request->state = REQUEST_COMPLETE;
    return request;
}

struct polled_requests polled_requests = {EMPTY_LIST(polled_requests.list), .count = 0};

void request_poll(MPI_Request request) {
    list_insert_before(&polled_requests.list, &request->polled);
    polled_requests.count++;
}

void request_unpark(MPI_Request request) {
    if (request->is_parked)
        request_poll(request);
    request->is_parked = false;
}

void explain_requests(const void *subject, FILE *text) {
    const struct request_list *list = subject;
    int pending = 0;
    for (int i = 0; i < list->count; i++) {
        MPI_Request request = list->requests[i];
        if (request->state != REQUEST_PENDING || pending++ > 0)
            continue;
        if (request->class->explain)
            request->class->explain(request, text);
        else
            fputs("a request", text);
    }
    if (pending > 1)
        fprintf(text, ", and %d more", pending - 1);
}
