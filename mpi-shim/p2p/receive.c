// SPDX-License-Identifier: LGPL-3.0-or-later
// Receives: blocking, immediate and persistent.
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/p2p/dialogue.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/sync/wait.h"

// The key is passed too, since loading what has just been stored in parts is slow.
static inline int start_with_key(struct receive *receive, struct match_key key) {
    MPI_Request request = &receive->request;
    if (key.source == MPI_PROC_NULL) {
        request->status = (MPI_Status)NO_PROCESS_STATUS;
        request_complete(request);
        return MPI_SUCCESS;
    }
    if (key.context == request->comm->context + CONTEXT_USER)
        ANNOUNCE_WRITE(&receive->data, self.index);
    struct unexpected *message = unexpected_find(key);
    if (message) {
        unexpected_remove(message);
        protocol_accept(receive, message);
    } else {
        posted_add(&receive->posted);
    }
    return MPI_SUCCESS;
}

static int start_receive(MPI_Request request) {
    struct receive *receive = (struct receive *)request;
    return start_with_key(receive, receive->posted.queued.key);
}

// A receive that has matched has a source, though data from another node may be yet to come.
static int cancel_receive(MPI_Request request) {
    if (request->state != REQUEST_PENDING || request->status.MPI_SOURCE != MPI_ANY_SOURCE)
        return MPI_SUCCESS;
    posted_remove(&((struct receive *)request)->posted);
    request->status._cancelled = true;
    request_complete(request);
    hls_ring(self.index); // Another thread may be waiting for it.
    return MPI_SUCCESS;
}

static int destroy_receive(MPI_Request request) {
    struct receive *receive = (struct receive *)request;
    if (receive->held_type)
        type_release(receive->held_type);
    return MPI_SUCCESS;
}

void explain_route(const void *subject, FILE *text) {
    const struct route *route = subject;
    if (route->peer == MPI_ANY_SOURCE)
        fputs("a message from any rank", text);
    else
        fprintf(text, "a message from rank %d", group_world_rank(route->comm->peers, route->peer));
    if (route->tag != MPI_ANY_TAG && route->context == CONTEXT_USER)
        fprintf(text, " with tag %d", route->tag);
}

static void explain_receive(const void *subject, FILE *text) {
    const struct receive *receive = subject;
    struct match_key key = receive->posted.queued.key;
    MPI_Comm comm = receive->request.comm;
    explain_route(&(struct route){comm, key.context - comm->context, key.source, key.tag}, text);
}

static const struct request_class receive_class = {
    .cancel = cancel_receive,
    .destroy = destroy_receive,
    .explain = explain_receive,
};
static const struct request_class persistent_class = {
    .start = start_receive,
    .cancel = cancel_receive,
    .destroy = destroy_receive,
    .explain = explain_receive,
};

inline struct receive *receive_create(const struct route *route, const struct span *data,
                                      MPI_Datatype type) {
    struct receive *receive = request_create(&receive_class, sizeof *receive, route->comm);
    receive->posted.queued.key = receive_key(route);
    receive->data = *data;
    receive->held_type = data->layout ? type : NULL;
    if (receive->held_type)
        object_retain(&type->object);
    return receive;
}

int message_receive(struct route route, struct span data, MPI_Status *status) {
    struct receive receive;
    request_init(&receive.request, &receive_class, route.comm);
    receive.posted.queued.key = receive_key(&route);
    receive.data = data;
    start_with_key(&receive, receive_key(&route));
    int error = request_wait(&receive.request);
    status_copy(status, &receive.request.status);
    return error;
}

MPI_Request message_start_receive(struct route route, struct span data) {
    MPI_Request request = &receive_create(&route, &data, NULL)->request;
    start_receive(request);
    return request;
}

static inline int create_for_user(const struct transfer *transfer, MPI_Request *request) {
    int error = check_receive(transfer);
    if (error)
        return error;
    struct route route = transfer_route(transfer);
    struct span data = transfer_span(transfer);
    *request = &receive_create(&route, &data, transfer->items.type)->request;
    return MPI_SUCCESS;
}

static int make_persistent(MPI_Request request) {
    request->class = &persistent_class;
    request->state = REQUEST_INACTIVE;
    return MPI_SUCCESS;
}

DEFINE_CALL(Recv, items, source, tag, comm, status) {
    struct transfer receive = {items, source, tag, comm};
    int error = check_receive(&receive);
    if (error)
        return error;
    struct route route = transfer_route(&receive);
    struct span room = transfer_span(&receive);
    return dialogue_receive(&route, &room, status) ? MPI_SUCCESS
                                                   : message_receive(route, room, status);
}

DEFINE_CALL(Irecv, items, source, tag, comm, request) {
    struct transfer receive = {items, source, tag, comm};
    struct route route = transfer_route(&receive);
    return create_for_user(&receive, request)
               ?: start_with_key((struct receive *)*request, receive_key(&route));
}

DEFINE_CALL(Recv_init, items, source, tag, comm, request) {
    return create_for_user(&(struct transfer){items, source, tag, comm}, request)
               ?: make_persistent(*request);
}
