// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/dialogue.h"

#include "mpi-shim/p2p/remote.h"
#include "runtime/network/nodes.h"
#include "runtime/record/tally.h"

enum {
    HOTLINE_BYTES = sizeof(((struct hls_hotline *)NULL)->body) - sizeof(struct envelope)
};

struct route latest_question;

struct partner partner = {.rank = MPI_UNDEFINED};

// A hotline only costs time unless both ends keep to the short cuts.
static bool took_short_cut;
static size_t answered_bytes; // Of the letter, if the rank has tried the hotline since it received.

static bool is_private_and_plain(const struct span *span) {
    return !span->layout && !hls_is_shared(span->base);
}

static int world_rank_of(const struct route *route) {
    return group_world_rank(route->comm->peers, route->peer);
}

__attribute__((noinline)) static void change_partner(int rank) {
    int index = hls_index_of(rank);
    partner.rank = rank;
    partner.is_near = !is_remote(index) && index != self.index && !hls_job->oversubscribed;
    if (partner.is_near)
        partner.handset = hls_hotline_between(self.index, index);
}

static bool answer_on_hotline(const struct route *route, const struct span *data) {
    answered_bytes = sizeof(struct envelope) + data->bytes;
    struct envelope *envelope = hls_hotline_draft(&partner.handset);
    if (!envelope)
        return false;
    address_message(envelope, LETTER_EAGER, route, data->bytes);
    copy_bytes(envelope->payload, data->base, data->bytes);
    // Another thread may be asleep in a receive.
    return hls_hotline_post(&partner.handset, self.mode == CALLS_DIRECT);
}

bool dialogue_answer(const struct route *route, const struct span *data) {
    latest_question.comm = NULL;
    if (route->peer == MPI_PROC_NULL || !is_private_and_plain(data) || hls_tallies)
        return false;
    if (world_rank_of(route) != partner.rank)
        change_partner(world_rank_of(route));
    if (!partner.is_near)
        return false;
    if (data->bytes <= HOTLINE_BYTES)
        return took_short_cut && answer_on_hotline(route, data);
    return data->bytes > LARGEST_WITHOUT_OFFER && data->bytes <= EAGER_BYTES &&
           message_offer_fleetingly(route, data);
}

static inline bool take_whole(const struct envelope *envelope, const struct route *route,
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

static bool may_answer_soon(const struct route *route) {
    return !hls_job->oversubscribed &&
           (route->peer == MPI_ANY_SOURCE ? !hls_spans_nodes()
                                          : !is_remote(hls_index_of(world_rank_of(route))));
}

__attribute__((noinline)) static bool take_from_inbox(const struct route *route,
                                                      const struct span *room, int pauses,
                                                      MPI_Status *status) {
    struct hls_inbox *inbox = &hls_inboxes[self.index];
    const struct envelope *envelope;
    for (; !(envelope = hls_inbox_peek_ring(inbox)); pauses--) {
        if (pauses == 0)
            return false;
        hls_relax_processor();
    }
    if (!take_whole(envelope, route, room, status))
        return false;
    hls_inbox_discard(inbox, envelope);
    return true;
}

bool dialogue_hang_up(void) {
    const struct envelope *envelope = hls_hotline_hang_up(&partner.handset);
    if (envelope)
        protocol_deliver_message(envelope);
    return envelope != NULL;
}

static inline bool take_next(const struct route *route, const struct span *room,
                             MPI_Status *status) {
    bool is_simple = route->peer != MPI_PROC_NULL && is_private_and_plain(room) &&
                     polled_requests.count == 0 && matching_is_idle();
    if (!is_simple || !answered_bytes || route->peer == MPI_ANY_SOURCE ||
        world_rank_of(route) != partner.rank)
        return !end_any_dialogue() && is_simple &&
               take_from_inbox(route, room, may_answer_soon(route) ? HLS_PAUSES_FOR_AN_ANSWER : 0,
                               status);
    const struct envelope *envelope =
        hls_hotline_listen(&partner.handset, answered_bytes, HLS_PAUSES_FOR_AN_ANSWER);
    if (!envelope)
        return take_from_inbox(route, room, 0, status);
    if (take_whole(envelope, route, room, status))
        return true;
    protocol_deliver_message(envelope);
    return false;
}

bool dialogue_receive(const struct route *route, const struct span *room, MPI_Status *status) {
    latest_question.comm = route->comm;
    latest_question.peer = route->peer;
    took_short_cut = take_next(route, room, status);
    answered_bytes = 0;
    return took_short_cut;
}
