// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/dialogue.h"

#include "mpi-shim/p2p/remote.h"
#include "runtime/network/nodes.h"
#include "runtime/record/tally.h"

struct dialogue dialogue = {.partner = MPI_UNDEFINED};

static int index_of_peer(const struct route *route) {
    return hls_index_of(group_world_rank(route->comm->peers, route->peer));
}

static bool take_as_partner(const struct route *route) {
    if (route->peer == MPI_PROC_NULL || hls_job->oversubscribed || hls_tallies)
        return false;
    int index = index_of_peer(route);
    if (is_remote(index) || index == self.index)
        return false;
    dialogue.partner = hls_rank_of(index);
    dialogue.handset = hls_hotline_between(self.index, index);
    return true;
}

bool dialogue_answer_otherwise(struct route route, struct span data) {
    if (!leads_to_partner(&route) && !take_as_partner(&route))
        return false;
    if (data.bytes <= HOTLINE_BYTES)
        return dialogue.took_short_cut && answer_on_hotline(&route, &data);
    return data.bytes > LARGEST_WITHOUT_OFFER && data.bytes <= EAGER_BYTES &&
           message_offer_fleetingly(&route, &data);
}

static bool may_answer_soon(const struct route *route) {
    return !hls_job->oversubscribed &&
           (route->peer == MPI_ANY_SOURCE ? !hls_spans_nodes() : !is_remote(index_of_peer(route)));
}

bool dialogue_take_from_inbox(struct route route, struct span room, MPI_Status *status) {
    if (end_any_dialogue() || route.peer == MPI_PROC_NULL)
        return false;
    struct hls_inbox *inbox = &hls_inboxes[self.index];
    const struct envelope *envelope;
    for (int pauses = may_answer_soon(&route) ? HLS_PAUSES_FOR_AN_ANSWER : 0;
         !(envelope = hls_inbox_peek_ring(inbox)); pauses--) {
        if (pauses == 0)
            return false;
        hls_relax_processor();
    }
    if (!take_whole(envelope, &route, &room, status))
        return false;
    hls_inbox_discard(inbox, envelope);
    return true;
}

bool dialogue_hang_up(void) {
    const struct envelope *envelope = hls_hotline_hang_up(&dialogue.handset);
    if (envelope)
        protocol_deliver_message(envelope);
    return envelope != NULL;
}
