// SPDX-License-Identifier: LGPL-3.0-or-later
// Short cuts for two ranks that answer each other with blocking calls. Each returns false if the
// message has to go the usual way. What lies between a letter and its answer is inlined in the
// calls.
#pragma once

#include "mpi-shim/p2p/envelope.h"
#include "runtime/transport/hotline.h"

enum {
    HOTLINE_BYTES = sizeof(((struct hls_hotline *)NULL)->body) - sizeof(struct envelope)
};

extern struct dialogue {
    // Of the latest MPI_Recv. It is only a hint, so the communicator may have been freed.
    struct route question;
    // A hotline only costs time unless both ends keep to the short cuts.
    bool took_short_cut;
    size_t answered_bytes; // Of the letter, if the rank has tried the hotline since it received.

    // The world rank of the latest answer's peer, if that is another rank of this node and has a
    // processor.
    int partner;
    struct hls_handset handset;
} dialogue __attribute__((visibility("hidden")));

// The slow paths of the functions below.
bool dialogue_answer_otherwise(struct route route, struct span data);
bool dialogue_take_from_inbox(struct route route, struct span room, MPI_Status *status);
bool dialogue_hang_up(void);

// Comes before any other look at the inbox. Returns whether it has delivered a message.
static inline bool end_any_dialogue(void) {
    return __builtin_expect(dialogue.handset.is_listening, false) && dialogue_hang_up();
}

static inline bool is_private_and_plain(const struct span *span) {
    return !span->layout && !hls_is_shared(span->base);
}

static inline bool leads_to_partner(const struct route *route) {
    return route->peer >= 0 &&
           group_world_rank(route->comm->peers, route->peer) == dialogue.partner;
}

static INLINED bool answer_on_hotline(const struct route *route, const struct span *data) {
    dialogue.answered_bytes = sizeof(struct envelope) + data->bytes;
    struct envelope *envelope = hls_hotline_draft(&dialogue.handset);
    if (!envelope)
        return false;
    address_message(envelope, LETTER_EAGER, route, data->bytes);
    copy_bytes(envelope->payload, data->base, data->bytes);
    // Another thread may be asleep in a receive.
    return hls_hotline_post(&dialogue.handset, self.mode == CALLS_DIRECT);
}

// For a standard send. Only a rank that has just asked is likely to be waiting; a stream is better
// off with the inbox.
static INLINED bool dialogue_answer(const struct route *route, const struct span *data) {
    if (dialogue.question.comm != route->comm || dialogue.question.peer != route->peer)
        return false;
    dialogue.question.comm = NULL;
    if (!is_private_and_plain(data))
        return false;
    if (__builtin_expect(data->bytes > HOTLINE_BYTES || !leads_to_partner(route), false))
        return dialogue_answer_otherwise(*route, *data);
    return dialogue.took_short_cut && answer_on_hotline(route, data);
}

static INLINED bool take_whole(const struct envelope *envelope, const struct route *route,
                               const struct span *room, MPI_Status *status) {
    if (envelope->kind != LETTER_EAGER || envelope->payload_bytes > room->bytes ||
        !match_accepts(receive_key(route), key_of(envelope)))
        return false;
    for (size_t at = HLS_CACHE_LINE; at < envelope->payload_bytes; at += HLS_CACHE_LINE)
        __builtin_prefetch(envelope->payload + at);
    copy_bytes(room->base, envelope->payload, envelope->payload_bytes);
    if (status != MPI_STATUS_IGNORE)
        describe_envelope(envelope, envelope->payload_bytes, status);
    return true;
}

static INLINED bool take_next(const struct route *route, const struct span *room,
                              size_t answered_bytes, MPI_Status *status) {
    if (!is_private_and_plain(room) || polled_requests.count > 0 || !matching_is_idle()) {
        end_any_dialogue();
        return false;
    }
    if (!answered_bytes || !leads_to_partner(route))
        return dialogue_take_from_inbox(*route, *room, status);
    const struct envelope *envelope =
        hls_hotline_listen(&dialogue.handset, answered_bytes, HLS_PAUSES_FOR_AN_ANSWER);
    if (__builtin_expect(!envelope, false))
        return dialogue_take_from_inbox(*route, *room, status);
    if (__builtin_expect(take_whole(envelope, route, room, status), true))
        return true;
    protocol_deliver_message(envelope);
    return false;
}

// Waits a moment for the next letter, and takes it if it is the whole message.
static INLINED bool dialogue_receive(const struct route *route, const struct span *room,
                                     MPI_Status *status) {
    size_t answered_bytes = dialogue.answered_bytes;
    dialogue.answered_bytes = 0;
    dialogue.question.comm = route->comm;
    dialogue.question.peer = route->peer;
    return dialogue.took_short_cut = take_next(route, room, answered_bytes, status);
}
