// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

static int exchange(const struct transfer *outgoing, struct span data,
                    const struct transfer *incoming, MPI_Status *status) {
    // Sending first lets the peer copy while we do.
    MPI_Request send = message_start_send(transfer_route(outgoing), data);
    int error = message_receive(transfer_route(incoming), transfer_span(incoming), status);
    request_wait(send);
    request_destroy(send);
    return error;
}

// The caller frees its base.
static struct span copy_of(struct span data) {
    struct span copy = span_of_bytes(hls_resize(NULL, data.bytes, 1), data.bytes);
    span_copy(&copy, 0, &data, 0, data.bytes);
    return copy;
}

DEFINE_CALL(Sendrecv, sent, destination, send_tag, received, source, receive_tag, comm, status) {
    struct transfer outgoing = {sent, destination, send_tag, comm};
    struct transfer incoming = {received, source, receive_tag, comm};
    int error = check_send(&outgoing) ?: check_receive(&incoming);
    return error ?: exchange(&outgoing, transfer_span(&outgoing), &incoming, status);
}

DEFINE_CALL(Sendrecv_replace, items, destination, send_tag, source, receive_tag, comm, status) {
    struct transfer outgoing = {items, destination, send_tag, comm};
    struct transfer incoming = {items, source, receive_tag, comm};
    int error = check_send(&outgoing) ?: check_receive(&incoming);
    if (error)
        return error;
    struct span data = transfer_span(&outgoing);
    if (data.bytes <= EAGER_BYTES) // Then the send copies it before the receive begins.
        return exchange(&outgoing, data, &incoming, status);
    struct span copy = copy_of(data);
    error = exchange(&outgoing, copy, &incoming, status);
    free(copy.base);
    return error;
}

struct background {
    struct ompi_request_t request;
    MPI_Request send;
    MPI_Request receive;
    MPI_Datatype types[2];
    char *copy; // Of what is sent, if the receive replaces it.
};

static bool advance_background(MPI_Request request) {
    struct background *both = (struct background *)request;
    if (request_awaits(request, both->receive) || request_awaits(request, both->send))
        return false;
    request->status = both->receive->status;
    request_destroy(both->send);
    request_destroy(both->receive);
    type_release(both->types[0]);
    type_release(both->types[1]);
    free(both->copy);
    return true;
}

static void explain_background(const void *subject, FILE *text) {
    const struct background *both = subject;
    explain_requests(&(struct request_list){2, (MPI_Request[]){both->receive, both->send}}, text);
}

static int start_exchange(const struct transfer *outgoing, const struct transfer *incoming,
                          bool replaces, MPI_Request *request) {
    static const struct request_class class = {.advance = advance_background,
                                               .explain = explain_background};
    int error = check_send(outgoing) ?: check_receive(incoming);
    if (error)
        return error;
    struct span data = replaces ? copy_of(transfer_span(outgoing)) : transfer_span(outgoing);
    struct background *both = request_create(&class, sizeof *both, outgoing->comm);
    both->copy = replaces ? data.base : NULL;
    both->types[0] = outgoing->items.type;
    both->types[1] = incoming->items.type;
    object_retain(&outgoing->items.type->object);
    object_retain(&incoming->items.type->object);
    both->send = message_start_send(transfer_route(outgoing), data);
    both->receive = message_start_receive(transfer_route(incoming), transfer_span(incoming));
    *request = &both->request;
    request_advance(*request);
    return MPI_SUCCESS;
}

DEFINE_CALL(Isendrecv, sent, destination, send_tag, received, source, receive_tag, comm, request) {
    return start_exchange(&(struct transfer){sent, destination, send_tag, comm},
                          &(struct transfer){received, source, receive_tag, comm}, false, request);
}

DEFINE_CALL(Isendrecv_replace, items, destination, send_tag, source, receive_tag, comm, request) {
    return start_exchange(&(struct transfer){items, destination, send_tag, comm},
                          &(struct transfer){items, source, receive_tag, comm}, true, request);
}
