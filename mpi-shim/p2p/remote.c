// SPDX-License-Identifier: LGPL-3.0-or-later
// Messages between nodes. Each begins with a letter to the receiver's inbox, so they are ordered
// and matched like any other.
//
// A small one is the same eager letter as inside a node. For the others the letter is an offer with
// cargo: up to 64 KiB is enclosed, which ends the send. More is shipped, and Open MPI moves it from
// buffer to buffer once the receiver fetches it. A synchronous message is enclosed only if it is
// small, and its receiver sends the notice that a shipment would have brought.
#include "mpi-shim/p2p/remote.h"

#include "mpi-shim/p2p/pace.h"
#include "runtime/check/check.h"
#include "runtime/job/memory.h"
#include "runtime/network/network.h"

#include <stdlib.h>

struct remote_offer {
    struct send *send; // With `sender`, it names the offer. NULL if the send is over.
    int sender;
    bool is_shipped;
    struct hls_cargo cargo;
};

enum event {
    SHIPPED,
    FETCHED,
    RECALL,
    RECALL_SUCCEEDED,
    RECALL_FAILED,
};

struct notice {
    enum event event;
    int sender;
    void *subject; // The send or the receive, if there is one.
    char *packed;  // NULL, or the block that the cargo went from or to.
};

// A look at the network is a system call, which takes longer than a message inside the node. So a
// rank looks all the time only just after it has used the network.
enum {
    KEEN_POLLS = 256,
    IDLE_POLLS_PER_LOOK = 128,
    IDLE_TURNS_PER_LOOK = 4, // On a core that it shares.
};

static unsigned keen_polls_left;

static bool is_time_to_look(unsigned idle_polls) {
    return hls_job->oversubscribed ? idle_polls >= IDLE_TURNS_PER_LOOK || hls_network_has_freight()
                                   : idle_polls >= IDLE_POLLS_PER_LOOK;
}

bool remote_poll(unsigned idle_polls) {
    if (hls_job->oversubscribed && hls_network_awaits_reader())
        return false;
    if (keen_polls_left > 0)
        keen_polls_left--;
    else if (!is_time_to_look(idle_polls))
        return false;
    return hls_network_poll();
}

static int receiver_of(const struct route *route) {
    return group_world_rank(route->comm->peers, route->peer);
}

static struct envelope *draft_message(enum letter_kind kind, const struct route *route,
                                      size_t payload_bytes, size_t enclosed_bytes) {
    keen_polls_left = KEEN_POLLS;
    struct envelope *letter =
        hls_network_draft(receiver_of(route), sizeof *letter + payload_bytes, enclosed_bytes);
    address_message(letter, kind, route, payload_bytes);
    return letter;
}

static struct envelope *draft_notice(int rank, enum event event, void *subject, char *packed) {
    keen_polls_left = KEEN_POLLS;
    struct notice notice = {event, self.rank, subject, packed};
    struct envelope *letter = hls_network_draft(rank, sizeof *letter + sizeof notice, 0);
    *letter = (struct envelope){.kind = LETTER_REMOTE_NOTICE};
    memcpy(letter->payload, &notice, sizeof notice);
    return letter;
}

static char *pack(char *room, const struct span *data) {
    span_pack(room, data);
    return room;
}

void remote_post_bare(int rank, const struct envelope *envelope) {
    struct envelope *letter = hls_network_draft(rank, sizeof *letter, 0);
    *letter = *envelope;
    hls_network_post(letter);
}

// Comes before a message that is over at once. Returns whether its send is to be held.
static bool keep_pace(const struct route *route, size_t bytes) {
    if (!pace_count(bytes))
        return false;
    struct envelope checkpoint;
    bool is_ahead = pace_write_checkpoint(&checkpoint);
    remote_post_bare(receiver_of(route), &checkpoint);
    return is_ahead;
}

bool remote_send_eagerly(const struct route *route, const struct span *data) {
    bool is_ahead = keep_pace(route, data->bytes);
    struct envelope *letter = draft_message(LETTER_EAGER, route, data->bytes, 0);
    pack(letter->payload, data);
    hls_network_post(letter);
    return is_ahead;
}

void remote_offer(struct send *send) {
    const struct span *data = &send->data;
    bool is_synchronous = send->mode == SEND_SYNCHRONOUS;
    bool is_shipped = data->bytes > (is_synchronous ? (size_t)EAGER_BYTES : HLS_ENCLOSURE_MAX);
    bool is_over = !is_shipped && !is_synchronous;
    bool is_ahead = is_over && send->mode == SEND_STANDARD && keep_pace(&send->route, data->bytes);
    struct envelope *letter =
        draft_message(LETTER_REMOTE_OFFER, &send->route, sizeof(struct remote_offer),
                      is_shipped ? 0 : data->bytes);
    struct remote_offer *offer = (struct remote_offer *)letter->payload;
    *offer = (struct remote_offer){is_over ? NULL : send, self.rank, .is_shipped = is_shipped};
    send->awaited_notices = 1;
    send->is_recalled = false;
    if (is_shipped) {
        char *packed = data->layout ? pack(hls_resize(NULL, data->bytes, 1), data) : NULL;
        hls_network_ship(letter, packed ?: data->base, data->bytes,
                         draft_notice(self.rank, SHIPPED, send, packed));
        return;
    }
    pack((char *)(offer + 1), data);
    hls_network_post(letter);
    if (is_ahead)
        pace_hold(send);
    else if (is_over)
        request_complete(&send->request);
}

void remote_recall(struct send *send) {
    if (send->is_recalled)
        return;
    send->is_recalled = true;
    send->awaited_notices++;
    hls_network_post(draft_notice(receiver_of(&send->route), RECALL, send, NULL));
}

static const struct remote_offer *offer_in(const struct envelope *envelope) {
    return envelope->kind == LETTER_REMOTE_OFFER ? (const void *)envelope->payload : NULL;
}

size_t remote_offer_bytes(const struct envelope *envelope) {
    return offer_in(envelope)->cargo.bytes;
}

struct match_key remote_offer_name(const struct envelope *envelope) {
    return offer_name(offer_in(envelope)->send, offer_in(envelope)->sender);
}

// Either may be NULL.
static void finish_receive(struct receive *receive, char *packed) {
    if (receive && packed)
        span_fill(&receive->data, packed, receive->request.status._ucount);
    free(packed);
    if (receive)
        request_complete(&receive->request);
}

// Any rank's thread may be polling the network when the data comes.
static void open_to_network(const struct receive *receive, bool open) {
    if (hls_is_shared(receive->data.base))
        HLS_IF_CHECKING(hls_check_open(receive->data.base, receive->data.bytes, open));
}

// Without a receive, the cargo is thrown away.
static void fetch(const struct hls_cargo *cargo, struct receive *receive) {
    bool is_direct = receive && !receive->data.layout && cargo->bytes <= receive->data.bytes;
    if (is_direct)
        open_to_network(receive, true);
    char *packed = is_direct ? NULL : hls_resize(NULL, cargo->bytes, 1);
    hls_network_fetch(cargo, is_direct ? receive->data.base : packed,
                      draft_notice(self.rank, FETCHED, receive, packed));
}

void remote_take_offer(struct receive *receive, const struct envelope *envelope) {
    const struct remote_offer *offer = offer_in(envelope);
    if (offer->is_shipped) {
        fetch(&offer->cargo, receive);
        return;
    }
    if (offer->send)
        hls_network_post(draft_notice(offer->sender, SHIPPED, offer->send, NULL));
    finish_receive(receive, offer->cargo.enclosed);
}

// Open MPI cannot cancel a send, so the shipment of a recalled offer is fetched all the same.
static bool withdraw_offer(const struct notice *recall) {
    struct unexpected *message = unexpected_named(offer_name(recall->subject, recall->sender));
    if (!message)
        return false;
    remote_take_offer(NULL, envelope_of(message));
    unexpected_remove(message);
    free(message);
    return true;
}

void remote_deliver_notice(const struct envelope *envelope) {
    const struct notice *notice = (const void *)envelope->payload;
    struct send *send = notice->subject;
    if (notice->event == FETCHED) {
        if (!notice->packed)
            open_to_network(notice->subject, false);
        finish_receive(notice->subject, notice->packed);
    } else if (notice->event == RECALL) {
        enum event answer = withdraw_offer(notice) ? RECALL_SUCCEEDED : RECALL_FAILED;
        hls_network_post(draft_notice(notice->sender, answer, send, NULL));
    } else {
        free(notice->packed);
        send->request.status._cancelled |= notice->event == RECALL_SUCCEEDED;
        if (--send->awaited_notices == 0)
            request_complete(&send->request);
    }
}
