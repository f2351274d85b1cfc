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

static int exchange_in_place(const struct transfer *outgoing, const struct transfer *incoming,
                             MPI_Status *status) {
    struct span data = transfer_span(outgoing);
    if (data.bytes <= EAGER_BYTES) // Then the send copies it before the receive begins.
        return exchange(outgoing, data, incoming, status);
    struct span copy = span_of_bytes(hls_resize(NULL, data.bytes, 1), data.bytes);
    span_copy(&copy, 0, &data, 0, data.bytes);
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
