// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/core/mpi-4.h"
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

static int exchange_in_place(const struct transfer *outgoing, const struct transfer *incoming,
                             MPI_Status *status) {
    struct span data = transfer_span(outgoing);
    if (data.bytes <= EAGER_BYTES) // Then the send copies it before the receive begins.
        return exchange(outgoing, data, incoming, status);
    struct span copy = copy_of(data);
    int error = exchange(outgoing, copy, incoming, status);
    free(copy.base);
    return error;
}

int PMPI_Sendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                  int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                  int source, int receive_tag, MPI_Comm comm, MPI_Status *status) {
    ENTER_MPI();
    struct transfer outgoing = {send_buffer, send_count, send_type, destination, send_tag, comm};
    struct transfer incoming = {receive_buffer, receive_count, receive_type,
                                source,         receive_tag,   comm};
    int error = check_send(&outgoing) ?: check_receive(&incoming);
    return comm_result(comm,
                       error ?: exchange(&outgoing, transfer_span(&outgoing), &incoming, status));
}

int PMPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                          int source, int receive_tag, MPI_Comm comm, MPI_Status *status) {
    ENTER_MPI();
    struct transfer outgoing = {buffer, count, type, destination, send_tag, comm};
    struct transfer incoming = {buffer, count, type, source, receive_tag, comm};
    int error = check_send(&outgoing) ?: check_receive(&incoming);
    return comm_result(comm, error ?: exchange_in_place(&outgoing, &incoming, status));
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
    int error = check_send(outgoing) ?: check_receive(incoming) ?: check_given(request);
    if (error)
        return error;
    struct span data = replaces ? copy_of(transfer_span(outgoing)) : transfer_span(outgoing);
    struct background *both = request_create(&class, sizeof *both, outgoing->comm);
    both->copy = replaces ? data.base : NULL;
    both->types[0] = outgoing->type;
    both->types[1] = incoming->type;
    object_retain(&outgoing->type->object);
    object_retain(&incoming->type->object);
    both->send = message_start_send(transfer_route(outgoing), data);
    both->receive = message_start_receive(transfer_route(incoming), transfer_span(incoming));
    *request = &both->request;
    request_advance(*request);
    return MPI_SUCCESS;
}

int PMPI_Isendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                   int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                   int source, int receive_tag, MPI_Comm comm, MPI_Request *request) {
    ENTER_MPI();
    struct transfer outgoing = {send_buffer, send_count, send_type, destination, send_tag, comm};
    struct transfer incoming = {receive_buffer, receive_count, receive_type,
                                source,         receive_tag,   comm};
    return comm_result(comm, start_exchange(&outgoing, &incoming, false, request));
}

int PMPI_Isendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination,
                           int send_tag, int source, int receive_tag, MPI_Comm comm,
                           MPI_Request *request) {
    ENTER_MPI();
    struct transfer outgoing = {buffer, count, type, destination, send_tag, comm};
    struct transfer incoming = {buffer, count, type, source, receive_tag, comm};
    return comm_result(comm, start_exchange(&outgoing, &incoming, true, request));
}
