// SPDX-License-Identifier: LGPL-3.0-or-later
// A letter crosses the network in a *frame*, and whichever thread polls puts it in its inbox.
#include "runtime/job/memory.h"
#include "runtime/network/line.h"
#include "runtime/network/network.h"
#include "runtime/network/nodes.h"
#include "runtime/transport/inbox.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum purpose {
    LETTER,
    LETTER_WITH_ENCLOSURE,
    LETTER_WITH_SHIPMENT,
    NEWS_OF_RANK_WITHOUT_MPI,
    MEMO,
    // These stay on the node, as tokens.
    RECEIPT_OF_SHIPMENT,
    RECEIPT_OF_FETCH,
    END_OF_MEETING,
};

struct frame {
    enum purpose purpose;
    int rank;
    unsigned letter_bytes;
    int tag;
    size_t cargo_bytes;
    char letter[];
};

// A tag is used again once its shipment has been fetched, so none runs past Open MPI's bound.
static struct {
    int made;
    int spare_count;
    int *spare;
} tags;

struct hls_traffic hls_traffic;

static _Atomic int rank_without_mpi = -1;
static sem_t all_have_met;

// Of the latest letter. It is only a hint.
static struct {
    _Atomic int recipient;
    _Atomic int turns_left;
} latest;

static int take_tag(void) {
    if (tags.spare_count > 0)
        return tags.spare[--tags.spare_count];
    if ((tags.made & (tags.made - 1)) == 0)
        tags.spare = hls_resize(tags.spare, 2 * tags.made + 1, sizeof *tags.spare);
    return tags.made++;
}

static struct frame *frame_of(void *draft) {
    return (struct frame *)draft - 1;
}

void *hls_network_draft(int rank, size_t letter_bytes, size_t enclosed_bytes) {
    struct frame *frame = hls_resize(NULL, 1, sizeof *frame + letter_bytes + enclosed_bytes);
    *frame = (struct frame){enclosed_bytes ? LETTER_WITH_ENCLOSURE : LETTER, rank, letter_bytes,
                            .cargo_bytes = enclosed_bytes};
    return frame->letter;
}

void hls_network_post(void *draft) {
    struct frame *frame = frame_of(draft);
    int node = hls_node_of(frame->rank);
    hls_line_lock();
    hls_traffic.begun += frame->purpose < NEWS_OF_RANK_WITHOUT_MPI;
    hls_carrier->send_frame(node, frame, sizeof *frame + frame->letter_bytes + frame->cargo_bytes,
                            frame);
    hls_line_unlock();
}

void hls_network_ship(void *draft, const void *data, size_t bytes, void *receipt) {
    struct frame *frame = frame_of(draft);
    int node = hls_node_of(frame->rank);
    frame->purpose = LETTER_WITH_SHIPMENT;
    frame->cargo_bytes = bytes;
    frame_of(receipt)->purpose = RECEIPT_OF_SHIPMENT;
    hls_line_lock();
    hls_freight_count++;
    hls_traffic.begun++;
    int tag = frame->tag = frame_of(receipt)->tag = take_tag();
    hls_carrier->ship(node, frame, sizeof *frame + frame->letter_bytes, tag, data, bytes,
                      frame_of(receipt));
    hls_line_unlock();
}

void hls_network_fetch(const struct hls_cargo *cargo, void *room, void *receipt) {
    frame_of(receipt)->purpose = RECEIPT_OF_FETCH;
    hls_line_lock();
    hls_freight_count++;
    hls_traffic.begun += 2; // Only now can the shipment end too.
    hls_carrier->fetch(cargo->node, cargo->tag, room, cargo->bytes, frame_of(receipt));
    hls_line_unlock();
}

// `cargo` may be NULL.
static void deliver(const struct frame *frame, const struct hls_cargo *cargo) {
    hls_inboxes_open(); // A letter may come before any rank here has called MPI_Init.
    struct hls_draft draft = hls_inbox_draft(hls_index_of(frame->rank), frame->letter_bytes);
    char *end = mempcpy(draft.body, frame->letter, frame->letter_bytes);
    if (cargo)
        memcpy(end - sizeof *cargo, cargo, sizeof *cargo);
    hls_inbox_post(&draft);
    hls_traffic.ended++;
    atomic_store_explicit(&latest.recipient, draft.recipient, memory_order_relaxed);
    atomic_store_explicit(&latest.turns_left, hls_job->node_size, memory_order_relaxed);
}

// The recipient may be outside MPI, so the others make way for only about a turn each.
bool hls_network_awaits_reader(void) {
    int turns = atomic_load_explicit(&latest.turns_left, memory_order_relaxed);
    if (turns == 0)
        return false;
    const struct hls_inbox *inbox = &hls_inboxes[latest.recipient];
    bool is_unread = inbox->shown_head != inbox->tail;
    atomic_store_explicit(&latest.turns_left, is_unread ? turns - 1 : 0, memory_order_relaxed);
    return is_unread;
}

void hls_frame_arrived(const void *bytes, size_t size, int node) {
    const struct frame *frame = bytes;
    struct hls_cargo cargo = {frame->cargo_bytes, NULL, node, frame->tag};
    if (frame->purpose == LETTER_WITH_ENCLOSURE)
        cargo.enclosed = memcpy(hls_resize(NULL, cargo.bytes, 1),
                                (const char *)bytes + size - cargo.bytes, cargo.bytes);
    if (frame->purpose == NEWS_OF_RANK_WITHOUT_MPI)
        rank_without_mpi = hls_nodes.first_ranks[node];
    else if (frame->purpose == MEMO)
        hls_memo_arrived(frame->letter, node);
    else
        deliver(frame, frame->purpose == LETTER ? NULL : &cargo);
}

void hls_frame_finished(void *token) {
    struct frame *frame = token;
    if (frame->purpose == RECEIPT_OF_SHIPMENT)
        tags.spare[tags.spare_count++] = frame->tag;
    if (frame->purpose == END_OF_MEETING) {
        sem_post(&all_have_met);
    } else if (frame->purpose >= RECEIPT_OF_SHIPMENT) {
        hls_freight_count--;
        deliver(frame, NULL);
    }
    free(frame);
}

int hls_remote_rank_without_mpi(void) {
    return rank_without_mpi;
}

static void *draft_for(enum purpose purpose, int node, size_t bytes) {
    void *draft = hls_network_draft(hls_nodes.first_ranks[node], bytes, 0);
    frame_of(draft)->purpose = purpose;
    return draft;
}

void *hls_memo_draft(int node, size_t bytes) {
    return draft_for(MEMO, node, bytes);
}

void hls_nodes_meet(void) {
    if (!hls_spans_nodes())
        return;
    // If only some nodes use MPI, one of them follows one that does not, and stops the job.
    if (hls_phase_of(0) == HLS_PHASE_BEFORE_MPI)
        hls_network_post(
            draft_for(NEWS_OF_RANK_WITHOUT_MPI, (hls_nodes.own + 1) % hls_nodes.count, 0));
    sem_init(&all_have_met, false, 0);
    hls_line_lock();
    hls_carrier->meet(frame_of(draft_for(END_OF_MEETING, hls_nodes.own, 0)));
    hls_line_unlock();
    hls_network_count_sleeper(1);
    while (sem_wait(&all_have_met) != 0) {
    }
    hls_line_stop_watching();
}
