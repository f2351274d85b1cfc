// SPDX-License-Identifier: LGPL-3.0-or-later
// Sends and receives as requests, shared by the calls that make them.
#pragma once

#include "mpi-shim/core/entry.h"
#include "mpi-shim/p2p/protocol.h"

// The arguments that all point-to-point calls have in common.
struct transfer {
    struct items items;
    int peer;
    int tag;
    MPI_Comm comm;
};

static inline struct route transfer_route(const struct transfer *transfer) {
    return (struct route){transfer->comm, CONTEXT_USER, transfer->peer, transfer->tag};
}

static inline struct span transfer_span(const struct transfer *transfer) {
    return span_of_items(transfer->items);
}

static inline int check_peer(MPI_Comm comm, int peer) {
    if ((unsigned)peer < (unsigned)comm->peers->size || peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_RANK, "rank %d is outside a communicator of %d", peer,
                     comm->peers->size);
}

static inline int check_tag(int tag) {
    return tag >= 0 ? MPI_SUCCESS : mpi_error(MPI_ERR_TAG, "tag %d is negative", tag);
}

static inline int check_source(MPI_Comm comm, int source, int tag) {
    return (source == MPI_ANY_SOURCE ? MPI_SUCCESS : check_peer(comm, source))
               ?: (tag == MPI_ANY_TAG ? MPI_SUCCESS : check_tag(tag));
}

static inline int check_send(const struct transfer *send) {
    return check_items(send->items) ?: check_peer(send->comm, send->peer) ?: check_tag(send->tag);
}

static inline int check_receive(const struct transfer *receive) {
    return check_source(receive->comm, receive->peer, receive->tag) ?: check_items(receive->items);
}

#define NO_PROCESS_STATUS \
    { .MPI_SOURCE = MPI_PROC_NULL, .MPI_TAG = MPI_ANY_TAG }

// The subject is the struct route of a receive.
hls_explainer explain_route;

// A request that holds `type`, which may be NULL, and is not yet in any queue.
struct receive *receive_create(const struct route *route, const struct span *data,
                               MPI_Datatype type);
