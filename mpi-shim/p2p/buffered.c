// SPDX-License-Identifier: LGPL-3.0-or-later
// Buffered mode. The attached buffer only sets the allowance: the buffers come from the heap, so
// they cannot fragment it, and it is harmless for ranks to attach the same HLS array.
#include "mpi-shim/p2p/buffered.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/p2p/pace.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/protocol.h"

static struct {
    bool present;
    void *address;
    int size;
    size_t in_use;
    size_t ahead; // At least so many bytes of small messages lie beyond what pace.h allows.
} attached;

struct buffered {
    struct send send;
    char copy[];
};

static int return_allowance(MPI_Request request) {
    attached.in_use -= ((struct send *)request)->data.bytes;
    return MPI_SUCCESS;
}

static int end_stretch(MPI_Request request) {
    (void)request;
    attached.ahead -= PACE_SHORTEST_INTERVAL;
    return MPI_SUCCESS;
}

// A buffered send must not wait for its receiver, so a request of no message is held in its place.
// Small messages that would overflow the buffer do wait, as in Open MPI, rather than fail.
static void run_ahead(MPI_Comm comm) {
    static const struct request_class stretch_class = {.destroy = end_stretch};
    struct send *stretch = request_create(&stretch_class, sizeof *stretch, comm);
    stretch->request.abandoned = true;
    pace_hold(stretch);
    attached.ahead += PACE_SHORTEST_INTERVAL;
    WAIT_UNTIL(attached.ahead <= (size_t)attached.size);
}

int buffered_send(const struct route *route, const struct span *data) {
    static const struct request_class buffered_class = {.destroy = return_allowance};
    if (attached.in_use + data->bytes > (size_t)attached.size)
        progress_all(); // Receipts may be waiting.
    if (attached.in_use + data->bytes > (size_t)attached.size)
        return mpi_error(MPI_ERR_BUFFER,
                         "%zu bytes do not fit in the %zu left of the attached buffer", data->bytes,
                         attached.size - attached.in_use);
    if (data->bytes <= EAGER_BYTES) {
        if (protocol_send_eagerly(route, data, span_shared_identity(data)))
            run_ahead(route->comm);
        return MPI_SUCCESS;
    }

    struct buffered *buffered =
        request_create(&buffered_class, sizeof *buffered + data->bytes, route->comm);
    struct send *send = &buffered->send;
    send->request.abandoned = true;
    send->mode = SEND_BUFFERED;
    send->route = *route;
    send->data = span_of_bytes(buffered->copy, data->bytes);
    send->origin = span_shared_identity(data);
    span_copy(&send->data, 0, data, 0, data->bytes);
    attached.in_use += data->bytes;
    protocol_offer(send);
    return MPI_SUCCESS;
}

DEFINE_CALL(Buffer_attach, buffer, size) {
    if (size < 0 || (!buffer && size > 0))
        return mpi_error(MPI_ERR_BUFFER, "the buffer is NULL or its size is negative");
    if (attached.present)
        return mpi_error(MPI_ERR_BUFFER, "a buffer is attached already");
    attached.present = true;
    attached.address = buffer;
    attached.size = size;
    return MPI_SUCCESS;
}

DEFINE_CALL(Buffer_detach, buffer, size) {
    if (!attached.present)
        return mpi_error(MPI_ERR_BUFFER, "no buffer is attached");
    WAIT_UNTIL(attached.in_use == 0 && attached.ahead == 0);
    *(void **)buffer = attached.address;
    *size = attached.size;
    attached = (typeof(attached)){0};
    return MPI_SUCCESS;
}
