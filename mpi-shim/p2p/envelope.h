// SPDX-License-Identifier: LGPL-3.0-or-later
// The letters that carry messages, inside a node and between nodes.
#pragma once

#include "mpi-shim/p2p/protocol.h"
#include "runtime/transport/keyed-memory.h"

enum letter_kind {
    LETTER_EAGER,        // The payload is the data.
    LETTER_OFFER,        // The payload is a struct offer.
    LETTER_REMOTE_OFFER, // See remote.c.
    LETTER_REMOTE_NOTICE,
    LETTER_INVITATION, // The payload is the span to fill.
    LETTER_RECEIPT,    // The tag says whether the offer was recalled.
    LETTER_RECALL,
    LETTER_CHECKPOINT, // See pace.h. The source is a world rank, and the tag is 1 in the answer.
};

// With the inbox's stamp this takes half a cache line, and leaves the payload the other half.
struct envelope {
    uint64_t context : HLS_KEY_BITS;
    uint64_t kind : 3;
    uint64_t payload_bytes : 13;
    int source; // A rank of the communicator in messages, and an index in the other letters.
    int tag;
    union {
        uintptr_t origin;        // In messages.
        _Atomic uintptr_t token; // In a fleeting offer, until it is taken or withdrawn.
        struct send *send;       // In the letters about an offer.
        struct checkpoint *checkpoint;
    };
    char payload[];
};

static inline void address_message(struct envelope *envelope, enum letter_kind kind,
                                   const struct route *route, size_t payload_bytes) {
    *envelope = (struct envelope){
        .context = route->comm->context + route->context,
        .kind = kind,
        .payload_bytes = payload_bytes,
        .source = route->comm->rank,
        .tag = route->tag,
    };
}

static inline struct match_key key_of(const struct envelope *envelope) {
    return (struct match_key){envelope->context, envelope->source, envelope->tag};
}

static inline void describe_envelope(const struct envelope *envelope, size_t bytes,
                                     MPI_Status *status) {
    status->MPI_SOURCE = envelope->source;
    status->MPI_TAG = envelope->tag;
    status->_cancelled = false;
    status->_ucount = bytes;
}

// What a recall knows of an offer. `sender` is a world rank.
static inline struct match_key offer_name(const struct send *send, int sender) {
    return (struct match_key){(uintptr_t)send, .source = sender};
}

// An unexpected message keeps its letter right behind it.
static inline struct envelope *envelope_of(const struct unexpected *message) {
    return (struct envelope *)(message + 1);
}
