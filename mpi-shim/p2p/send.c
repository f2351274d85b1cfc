// SPDX-License-Identifier: LGPL-3.0-or-later
// Sends in every mode: blocking, immediate and persistent. Ready mode is standard mode.
#include "mpi-shim/p2p/buffered.h"
#include "mpi-shim/p2p/dialogue.h"
#include "mpi-shim/p2p/pace.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/record/tally.h"

enum {
    NEEDS_OFFER = -1,
    NEEDS_HOLDING = -2,
};

// Does the sends that do not depend on the receiver, and returns their error class. For the others,
// it returns what go_on needs.
static inline int send_at_once(const struct route *route, const struct span *data,
                               enum send_mode mode) {
    if (route->peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (__builtin_expect(hls_tallies != NULL, false) && route->context == CONTEXT_USER)
        hls_add_to(&hls_tallies[self.index].message_bytes, data->bytes);
    if (mode == SEND_BUFFERED)
        return buffered_send(route, data);
    if (mode == SEND_SYNCHRONOUS || data->bytes > EAGER_BYTES)
        return NEEDS_OFFER;
    return protocol_send_eagerly(route, data, span_shared_identity(data)) ? NEEDS_HOLDING
                                                                          : MPI_SUCCESS;
}

static inline void go_on(struct send *send, int need) {
    if (need == NEEDS_OFFER)
        protocol_offer(send);
    else
        pace_hold(send);
}

static int start_send(MPI_Request request) {
    struct send *send = (struct send *)request;
    int outcome = send_at_once(&send->route, &send->data, send->mode);
    if (outcome >= MPI_SUCCESS) {
        request_complete(request);
        return outcome;
    }
    go_on(send, outcome);
    return MPI_SUCCESS;
}

static int cancel_send(MPI_Request request) {
    if (request->state == REQUEST_PENDING && !((struct send *)request)->is_held)
        protocol_recall((struct send *)request);
    return MPI_SUCCESS;
}

static int destroy_send(MPI_Request request) {
    struct send *send = (struct send *)request;
    if (send->held_type)
        type_release(send->held_type);
    return MPI_SUCCESS;
}

static void explain_send(const void *subject, FILE *text) {
    const struct send *send = subject;
    fprintf(text, "rank %d to receive %zu bytes",
            group_world_rank(send->route.comm->peers, send->route.peer), send->data.bytes);
    if (send->route.context == CONTEXT_USER)
        fprintf(text, " with tag %d", send->route.tag);
}

static const struct request_class send_class = {
    .cancel = cancel_send,
    .destroy = destroy_send,
    .explain = explain_send,
};
static const struct request_class persistent_class = {
    .start = start_send,
    .cancel = cancel_send,
    .destroy = destroy_send,
    .explain = explain_send,
};

static void describe_send(struct send *send, const struct route *route, const struct span *data,
                          enum send_mode mode) {
    send->mode = mode;
    send->is_held = false;
    send->route = *route;
    send->data = *data;
    send->origin = span_shared_identity(data);
}

static struct send *create_send(const struct request_class *class, const struct route *route,
                                const struct span *data, MPI_Datatype type, enum send_mode mode) {
    struct send *send = request_create(class, sizeof *send, route->comm);
    describe_send(send, route, data, mode);
    send->held_type = type;
    if (type)
        object_retain(&type->object);
    return send;
}

static inline int send_and_wait(struct route route, struct span data, enum send_mode mode) {
    int outcome = send_at_once(&route, &data, mode);
    if (outcome >= MPI_SUCCESS)
        return outcome;
    struct send send;
    request_init(&send.request, &send_class, route.comm);
    describe_send(&send, &route, &data, mode);
    go_on(&send, outcome);
    return request_wait(&send.request);
}

static inline int send_in_background(struct route route, struct span data, MPI_Datatype type,
                                     enum send_mode mode, MPI_Request *request) {
    int outcome = send_at_once(&route, &data, mode);
    if (outcome >= MPI_SUCCESS) {
        *request = outcome ? MPI_REQUEST_NULL : &finished_request;
        return outcome;
    }
    struct send *send = create_send(&send_class, &route, &data, type, mode);
    go_on(send, outcome);
    *request = &send->request;
    return MPI_SUCCESS;
}

int message_send(struct route route, struct span data) {
    return send_and_wait(route, data, SEND_STANDARD);
}

MPI_Request message_start_send(struct route route, struct span data) {
    MPI_Request request;
    send_in_background(route, data, NULL, SEND_STANDARD, &request);
    return request;
}

bool message_offer_fleetingly(const struct route *route, const struct span *data) {
    struct send send;
    request_init(&send.request, &send_class, route->comm);
    describe_send(&send, route, data, SEND_STANDARD);
    return protocol_offer_fleetingly(&send) && request_wait(&send.request) == MPI_SUCCESS;
}

static INLINED int blocking(const struct transfer *send, enum send_mode mode) {
    int error = check_send(send);
    if (error)
        return error;
    struct route route = transfer_route(send);
    struct span data = transfer_span(send);
    if (mode == SEND_STANDARD && dialogue_answer(&route, &data))
        return MPI_SUCCESS;
    return send_and_wait(route, data, mode);
}

static INLINED int immediate(const struct transfer *send, enum send_mode mode,
                             MPI_Request *request) {
    return check_send(send)
               ?: send_in_background(transfer_route(send), transfer_span(send), send->items.type,
                                     mode, request);
}

static int persistent(const struct transfer *transfer, enum send_mode mode, MPI_Request *request) {
    int error = check_send(transfer);
    if (error)
        return error;
    struct route route = transfer_route(transfer);
    struct span data = transfer_span(transfer);
    struct send *send = create_send(&persistent_class, &route, &data, transfer->items.type, mode);
    send->request.state = REQUEST_INACTIVE;
    *request = &send->request;
    return MPI_SUCCESS;
}

#define DEFINE_MODE(Send, Isend, mode)                                                \
    DEFINE_CALL(Send, items, peer, tag, comm) {                                       \
        return blocking(&(struct transfer){items, peer, tag, comm}, mode);            \
    }                                                                                 \
    DEFINE_CALL(Isend, items, peer, tag, comm, request) {                             \
        return immediate(&(struct transfer){items, peer, tag, comm}, mode, request);  \
    }                                                                                 \
    DEFINE_CALL(Send##_init, items, peer, tag, comm, request) {                       \
        return persistent(&(struct transfer){items, peer, tag, comm}, mode, request); \
    }

DEFINE_MODE(Send, Isend, SEND_STANDARD)
DEFINE_MODE(Ssend, Issend, SEND_SYNCHRONOUS)
DEFINE_MODE(Bsend, Ibsend, SEND_BUFFERED)
