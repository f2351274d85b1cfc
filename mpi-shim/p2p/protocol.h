// SPDX-License-Identifier: LGPL-3.0-or-later
// How a message gets from a send to a receive on the same node.
//
// A small one travels inside a letter, and the send is over when that is posted. For a large or
// synchronous one the letter is an *offer* of the sender's buffer. The receiver copies straight
// from it, may invite the sender to share the work, and ends with a *receipt*.
//
// One copy is also faster for a few KiB, but such a send must not wait for a receiver that is busy
// elsewhere. So its offer is *fleeting*: the receiver takes the data at once, matched or not, or
// else the sender withdraws the offer and sends a letter.
#pragma once

#include "mpi-shim/p2p/matching.h"
#include "mpi-shim/p2p/message.h"
#include "mpi-shim/p2p/split_copy.h"
#include "mpi-shim/request/request.h"

// Programs written for Open MPI count on sends of this size not waiting for the receiver.
enum {
    EAGER_BYTES = 4096,
    LARGEST_WITHOUT_OFFER = 1024,
};

enum send_mode {
    SEND_STANDARD,
    SEND_SYNCHRONOUS,
    SEND_BUFFERED,
};

struct send {
    struct ompi_request_t request;
    struct route route;
    struct span data;
    uintptr_t origin; // The span_shared_identity of the user's buffer.
    enum send_mode mode;
    bool is_held;           // Its data has gone. See pace.h.
    MPI_Datatype held_type; // May be NULL.
    union {
        struct split_copy split;
        struct { // For a receiver on another node.
            int awaited_notices;
            bool is_recalled;
        };
    };
};

struct receive {
    struct ompi_request_t request;
    struct posted posted;
    struct span data;
    MPI_Datatype held_type; // May be NULL.
};

static inline struct match_key receive_key(const struct route *route) {
    return (struct match_key){route->comm->context + route->context, route->peer, route->tag};
}

void protocol_start(void);

// Handles the next letter of the inbox, if there is one, and any behind it that receives await.
bool protocol_deliver_one(void);

struct envelope;

// Gives a message to the receive that awaits it, or keeps it for a later one.
void protocol_deliver_message(const struct envelope *envelope);

// Sends at most EAGER_BYTES. Returns whether the sender is so far ahead that it should be held.
bool protocol_send_eagerly(const struct route *route, const struct span *data, uintptr_t origin);

// The request completes when the receiver has the data.
void protocol_offer(struct send *send);

// For private, consecutive data of at most EAGER_BYTES, to a rank of this node. Returns
// false if it has been withdrawn, and otherwise the request completes without the receiver's
// program doing anything.
bool protocol_offer_fleetingly(struct send *send);

// Asks for an offer back. The request completes either way, and its status says how.
void protocol_recall(struct send *send);

// Receives a message that is out of the unexpected queue, and frees it.
void protocol_accept(struct receive *receive, struct unexpected *message);

void protocol_describe(const struct unexpected *message, MPI_Status *status);
