// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/protocol.h"

#include "mpi-shim/p2p/dialogue.h"
#include "mpi-shim/p2p/envelope.h"
#include "mpi-shim/p2p/pace.h"
#include "mpi-shim/p2p/remote.h"
#include "mpi-shim/p2p/watch.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/transport/inbox.h"

#include <stdlib.h>

// Packed so that the letter is one line, which holds 16 TiB and half a million ranks a node.
struct offer {
    char *base;
    const struct layout *layout;
    struct send *send;
    uint64_t bytes : 44;
    uint64_t sender : 19;
    uint64_t is_fleeting : 1;
};

_Static_assert(sizeof(struct envelope) + EAGER_BYTES <= HLS_LETTER_MAX, "the inbox is too narrow");

enum {
    FIRST_LINE_PAYLOAD = sizeof(((struct hls_letter *)NULL)->body) - sizeof(struct envelope)
};

static const uintptr_t TOKEN_SCRAMBLER = 0x9e3779b97f4a7c15;

static struct hls_inbox *inbox;

void protocol_start(void) {
    hls_inboxes_open();
    inbox = &hls_inboxes[self.index];
}

// The caller writes the envelope last, since the receiver keeps taking that line back. It does so
// in place: a copy from the stack would wait for all the stores before it.
static inline struct hls_draft draft_with(int recipient, const struct span *payload) {
    struct hls_draft draft = hls_inbox_draft(recipient, sizeof(struct envelope) + payload->bytes);
    span_pack(((struct envelope *)draft.body)->payload, payload);
    return draft;
}

static int recipient_of(const struct route *route) {
    return hls_index_of(group_world_rank(route->comm->peers, route->peer));
}

static inline void post_message(const struct hls_draft *draft, enum letter_kind kind,
                                const struct route *route, size_t payload_bytes, uintptr_t origin) {
    struct envelope *envelope = draft->body;
    address_message(envelope, kind, route, payload_bytes);
    envelope->origin = origin;
    hls_inbox_post(draft);
}

static void post_bare(int recipient, const struct envelope *envelope) {
    struct hls_draft draft = hls_inbox_draft(recipient, sizeof *envelope);
    *(struct envelope *)draft.body = *envelope;
    hls_inbox_post(&draft);
}

// `room` is for an invitation, and otherwise NULL.
static void post_notice(int recipient, enum letter_kind kind, struct send *send,
                        const struct span *room) {
    struct span payload = span_of_bytes(room, room ? sizeof *room : 0);
    struct hls_draft draft = draft_with(recipient, &payload);
    *(struct envelope *)draft.body = (struct envelope){
        .kind = kind, .payload_bytes = payload.bytes, .source = self.index, .send = send};
    hls_inbox_post(&draft);
}

// Only the draft has shown that the inbox is full, so it becomes the checkpoint. That must come
// first, since a receiver may leave MPI as soon as it has the message.
__attribute__((cold)) static bool post_after_checkpoint(void *body, int recipient, uint64_t stamp,
                                                        const struct route *route,
                                                        const struct span *data, uintptr_t origin) {
    struct hls_draft draft = {body, recipient, stamp, .overflows = true};
    bool is_ahead = pace_write_checkpoint(draft.body);
    hls_inbox_post(&draft);
    draft = draft_with(draft.recipient, data);
    post_message(&draft, LETTER_EAGER, route, data->bytes, origin);
    return is_ahead;
}

bool protocol_send_eagerly(const struct route *route, const struct span *data, uintptr_t origin) {
    int recipient = recipient_of(route);
    if (is_remote(recipient))
        return remote_send_eagerly(route, data);
    struct hls_draft draft = draft_with(recipient, data);
    if (__builtin_expect(draft.overflows, false) && pace_count(data->bytes))
        return post_after_checkpoint(draft.body, recipient, draft.stamp, route, data, origin);
    post_message(&draft, LETTER_EAGER, route, data->bytes, origin);
    return false;
}

static struct hls_draft draft_offer(int recipient, struct send *send, bool is_fleeting) {
    send->split = (struct split_copy){0};
    struct hls_draft draft =
        hls_inbox_draft(recipient, sizeof(struct envelope) + sizeof(struct offer));
    *(struct offer *)((struct envelope *)draft.body)->payload = (struct offer){
        send->data.base, send->data.layout, send, send->data.bytes, self.index, is_fleeting};
    return draft;
}

void protocol_offer(struct send *send) {
    int recipient = recipient_of(&send->route);
    if (is_remote(recipient)) {
        remote_offer(send);
        return;
    }
    struct hls_draft draft = draft_offer(recipient, send, false);
    post_message(&draft, LETTER_OFFER, &send->route, sizeof(struct offer), send->origin);
}

// Whoever clears the token decides. No later letter in the same line will have that value.
bool protocol_offer_fleetingly(struct send *send) {
    struct hls_draft draft = draft_offer(recipient_of(&send->route), send, true);
    uintptr_t token = draft.overflows ? 0 : draft.stamp * TOKEN_SCRAMBLER;
    post_message(&draft, LETTER_OFFER, &send->route, sizeof(struct offer), token);
    if (!token)
        return false;
    for (int pauses = 0; pauses < HLS_PAUSES_FOR_AN_ANSWER; pauses++) {
        if (!protocol_deliver_one())
            hls_relax_processor();
        if (send->request.state == REQUEST_COMPLETE)
            return true;
    }
    return !atomic_compare_exchange_strong(&((struct envelope *)draft.body)->token, &token, 0);
}

void protocol_recall(struct send *send) {
    int recipient = recipient_of(&send->route);
    if (is_remote(recipient))
        remote_recall(send);
    else
        post_notice(recipient, LETTER_RECALL, send, NULL);
}

static const struct offer *offer_in(const struct envelope *envelope) {
    return envelope->kind == LETTER_OFFER ? (const void *)envelope->payload : NULL;
}

static size_t bytes_of(const struct envelope *envelope) {
    return envelope->kind == LETTER_EAGER ? envelope->payload_bytes
           : offer_in(envelope)           ? offer_in(envelope)->bytes
                                          : remote_offer_bytes(envelope);
}

static void take_offer(const struct span *room, const struct offer *offer) {
    struct span data = {offer->base, offer->bytes, offer->layout};
    if (split_copy_pays(room->bytes) && offer->sender != self.index) {
        post_notice(offer->sender, LETTER_INVITATION, offer->send, room);
        split_copy_lead(&offer->send->split, room, &data, offer->sender);
    } else {
        span_copy(room, 0, &data, 0, room->bytes);
    }
    post_notice(offer->sender, LETTER_RECEIPT, offer->send, NULL);
}

// Fills in the status, and returns how many bytes have to be copied.
static inline size_t fit_message(struct receive *receive, const struct envelope *envelope,
                                 size_t bytes) {
    MPI_Status *status = &receive->request.status;
    const struct span *room = &receive->data;
    if (__builtin_expect(bytes > room->bytes, false)) {
        status->MPI_ERROR =
            mpi_error(MPI_ERR_TRUNCATE, "a message of %zu bytes from rank %d met a buffer of %zu",
                      bytes, envelope->source, room->bytes);
        bytes = room->bytes;
    }
    describe_envelope(envelope, bytes, status);
    return envelope->origin && envelope->origin == span_shared_identity(room) ? 0 : bytes;
}

static INLINED void receive_letter(struct receive *receive, const struct envelope *envelope) {
    span_fill(&receive->data, envelope->payload,
              fit_message(receive, envelope, envelope->payload_bytes));
    request_complete(&receive->request);
}

static void receive_message(struct receive *receive, const struct envelope *envelope) {
    if (envelope->kind == LETTER_EAGER) {
        receive_letter(receive, envelope);
        return;
    }
    struct span room = receive->data;
    room.bytes = fit_message(receive, envelope, bytes_of(envelope));
    if (offer_in(envelope)) {
        take_offer(&room, offer_in(envelope));
        request_complete(&receive->request);
    } else {
        remote_take_offer(receive, envelope);
    }
}

// Only offers can be recalled, so the other messages need no name.
static struct match_key name_of(const struct envelope *envelope) {
    if (envelope->kind == LETTER_EAGER)
        return (struct match_key){0};
    const struct offer *offer = offer_in(envelope);
    return offer ? offer_name(offer->send, hls_rank_of(offer->sender))
                 : remote_offer_name(envelope);
}

static void keep_unexpected(const struct envelope *envelope, const void *payload) {
    struct unexpected *message =
        hls_resize(NULL, 1, sizeof *message + sizeof *envelope + envelope->payload_bytes);
    message->key = key_of(envelope);
    message->by_pattern[BY_NAME].key = name_of(envelope);
    *envelope_of(message) = *envelope;
    memcpy(envelope_of(message)->payload, payload, envelope->payload_bytes);
    unexpected_add(message);
    watch_notify(message->key);
}

static void keep_fleeting(const struct envelope *envelope, const struct offer *offer) {
    struct envelope eager = *envelope;
    eager.kind = LETTER_EAGER;
    eager.payload_bytes = offer->bytes;
    keep_unexpected(&eager, offer->base);
    post_notice(offer->sender, LETTER_RECEIPT, offer->send, NULL);
}

void protocol_deliver_message(const struct envelope *envelope) {
    bool is_fleeting = offer_in(envelope) && offer_in(envelope)->is_fleeting;
    if (is_fleeting && !atomic_exchange(&((struct envelope *)envelope)->token, 0))
        return;
    struct posted *posted = posted_take(key_of(envelope));
    if (posted)
        receive_message(CONTAINER_OF(posted, struct receive, posted), envelope);
    else if (is_fleeting)
        keep_fleeting(envelope, offer_in(envelope));
    else
        keep_unexpected(envelope, envelope->payload);
}

void protocol_accept(struct receive *receive, struct unexpected *message) {
    receive_message(receive, envelope_of(message));
    free(message);
}

void protocol_describe(const struct unexpected *message, MPI_Status *status) {
    describe_envelope(envelope_of(message), bytes_of(envelope_of(message)), status);
}

// An offer that is not found has been matched, and the sender gets a receipt instead.
static void return_offer(struct send *send, int sender) {
    struct unexpected *message = unexpected_named(offer_name(send, hls_rank_of(sender)));
    if (!message)
        return;
    post_bare(sender, &(struct envelope){.kind = LETTER_RECEIPT, .tag = true, .send = send});
    unexpected_remove(message);
    free(message);
}

static void deliver_checkpoint(const struct envelope *letter) {
    if (letter->tag) {
        pace_take_answer(letter);
        return;
    }
    struct envelope answer = *letter;
    answer.tag = true;
    int sender = hls_index_of(letter->source);
    if (is_remote(sender))
        remote_post_bare(letter->source, &answer);
    else
        post_bare(sender, &answer);
}

static void deliver_notice(const struct envelope *envelope) {
    struct send *send = envelope->send;
    switch (envelope->kind) {
    case LETTER_INVITATION:
        split_copy_help(&send->split, (const void *)envelope->payload, &send->data,
                        envelope->source);
        break;
    case LETTER_REMOTE_NOTICE:
        remote_deliver_notice(envelope);
        break;
    case LETTER_RECALL:
        return_offer(send, envelope->source);
        break;
    case LETTER_CHECKPOINT:
        deliver_checkpoint(envelope);
        break;
    default:
        send->request.status._cancelled = envelope->tag;
        request_complete(&send->request);
    }
}

// Takes all the letters that are there and complete the oldest receives. Returns whether the
// first does.
static inline bool deliver_in_order(const struct envelope *envelope) {
    bool has_taken = false;
    for (struct posted *next = posted_next(); next && envelope && envelope->kind == LETTER_EAGER &&
                                              match_accepts(next->queued.key, key_of(envelope));) {
        posted_remove_next();
        receive_letter(CONTAINER_OF(next, struct receive, posted), envelope);
        hls_inbox_discard(inbox, envelope);
        has_taken = true;
        next = posted_next();
        envelope = next ? hls_inbox_peek_ring(inbox) : NULL;
    }
    return has_taken;
}

// Not inlined, so that a poll that finds nothing saves no registers.
__attribute__((noinline)) static void deliver(const struct envelope *envelope) {
    if (envelope->payload_bytes > FIRST_LINE_PAYLOAD) // The next line travels during the matching.
        __builtin_prefetch(envelope->payload + FIRST_LINE_PAYLOAD);
    if (deliver_in_order(envelope))
        return;
    if (envelope->kind <= LETTER_REMOTE_OFFER)
        protocol_deliver_message(envelope);
    else
        deliver_notice(envelope);
    hls_inbox_discard(inbox, envelope);
}

bool protocol_deliver_one(void) {
    if (end_any_dialogue())
        return true;
    const struct envelope *envelope = hls_inbox_peek(inbox);
    if (envelope)
        deliver(envelope);
    return envelope != NULL;
}
