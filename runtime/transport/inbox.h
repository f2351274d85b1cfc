// SPDX-License-Identifier: LGPL-3.0-or-later
// Each rank has one inbox, which any rank of the node may post to and only its owner reads.
//
// The inbox is a ring of cache lines. A sender draws consecutive *tickets*, one per line of its
// letter, writes the letter in those lines, and last of all stamps its first word with the ticket.
// The owner polls the line of the next ticket, so a short letter and the news of its arrival are
// the same cache line. Tickets also order the letters.
//
// A sender never depends on the owner. If its lines of the ring are still in use, it keeps the
// tickets and leaves the letter on an overflow list, where the owner finds it when their turn
// comes. Memory is thus constant per rank, however many peers it has.
//
// Posting needs no fence, which would make the sender wait for the letter's line. Drawing the
// tickets is one: either the sender then sees that the owner's bell is armed, or the owner sees the
// tickets and stays awake for the letter.
#pragma once

#include "arch-cache.h"
#include "runtime/export.h"
#include "runtime/order.h"
#include "runtime/sync/wait.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// With a quarter of this ring, a stream of the longest letters ran at half the rate.
enum {
    HLS_INBOX_LINES = 2048,
    HLS_LETTER_LINES = 65, // At most.
    HLS_STAMP_SHIFT = 8,   // A stamp is the ticket, then the letter's length in lines.
    HLS_CLAIM_GAP = 4,     // In lines.
};

struct hls_letter {
    _Atomic uint64_t stamp;
    char body[HLS_CACHE_LINE - sizeof(uint64_t)]; // Runs on into the following lines.
};

#define HLS_LETTER_MAX ((size_t)HLS_LETTER_LINES * HLS_CACHE_LINE - sizeof(uint64_t))

struct hls_overflow;

struct hls_inbox {
    // The senders' line. `seen_head` spares them reading `shown_head` until the ring seems full.
    HLS_APART _Atomic uint64_t tail;
    _Atomic uint64_t seen_head;

    HLS_APART _Atomic uint64_t shown_head;
    HLS_APART struct hls_overflow *_Atomic overflow; // Newest first.

    // The owner's line.
    HLS_APART uint64_t head;
    struct hls_overflow *first_sorted;
    struct hls_overflow *last_sorted;

    // A letter that starts near the end of the ring runs past it, so as to stay in one piece.
    HLS_APART struct hls_letter lines[HLS_INBOX_LINES + HLS_LETTER_LINES];
};

struct hls_draft {
    void *body;
    int recipient;
    uint64_t stamp;
    bool overflows;
};

// Pages are committed as letters reach them.
void *hls_map_queues(size_t bytes);

// One per index.
HLS_EXPORT extern struct hls_inbox *hls_inboxes;

// The lines of the longest letter after which a sender claims ahead, or 0 if the processor cannot.
HLS_EXPORT extern unsigned hls_longest_claim;

// Each rank calls this before it uses any inbox.
HLS_EXPORT void hls_inboxes_open(void);

// The slow paths of the functions below.
HLS_EXPORT void *hls_inbox_find_room(struct hls_inbox *inbox, uint64_t stamp);
HLS_EXPORT void hls_inbox_post_overflow(int recipient, void *body);
HLS_EXPORT const void *hls_inbox_look_further(struct hls_inbox *inbox);
HLS_EXPORT void hls_inbox_discard_long(struct hls_inbox *inbox, const void *body);

// Tickets count from 0, and a stamp is never 0 because it includes the length.
static inline uint64_t hls_stamp_ticket(uint64_t stamp) {
    return stamp >> HLS_STAMP_SHIFT;
}

static inline unsigned hls_stamp_lines(uint64_t stamp) {
    return stamp & ((1U << HLS_STAMP_SHIFT) - 1);
}

static inline struct hls_letter *hls_inbox_line(struct hls_inbox *inbox, uint64_t ticket) {
    return &inbox->lines[ticket % HLS_INBOX_LINES];
}

// Makes room for a letter of up to HLS_LETTER_MAX bytes. Later letters wait behind it, so the
// caller fills the body and posts it without delay.
static inline struct hls_draft hls_inbox_draft(int recipient, size_t bytes) {
    struct hls_inbox *inbox = &hls_inboxes[recipient];
    uint64_t lines = (sizeof(uint64_t) + bytes + HLS_CACHE_LINE - 1) / HLS_CACHE_LINE;
    uint64_t ticket = atomic_fetch_add_explicit(&inbox->tail, lines, memory_order_seq_cst);
    struct hls_draft draft = {
        .body = (char *)hls_inbox_line(inbox, ticket) + offsetof(struct hls_letter, body),
        .recipient = recipient,
        .stamp = ticket << HLS_STAMP_SHIFT | lines,
    };
    // Acquire: the owner's reads of the previous lap come before our writes.
    uint64_t head = atomic_load_explicit(&inbox->seen_head, memory_order_acquire);
    if (__builtin_expect(ticket + lines > head + HLS_INBOX_LINES, false)) {
        void *body = hls_inbox_find_room(inbox, draft.stamp);
        draft.overflows = body != draft.body;
        draft.body = body;
    }
    hls_show_acquire(&inbox->shown_head);
    return draft;
}

static inline struct hls_letter *hls_letter_of(const void *body) {
    return (struct hls_letter *)((char *)body - offsetof(struct hls_letter, body));
}

// A sender would wait for each line to leave the owner's cache, one after another. So it asks early
// for those of a later letter of the same length, far enough ahead to be clear of the owner's
// polls.
static inline void hls_inbox_claim_ahead(const struct hls_draft *draft) {
    unsigned lines = hls_stamp_lines(draft->stamp);
    if (lines > hls_longest_claim)
        return;
    struct hls_inbox *inbox = &hls_inboxes[draft->recipient];
    uint64_t later = hls_stamp_ticket(draft->stamp) + 2 * (uint64_t)lines + HLS_CLAIM_GAP;
    const struct hls_letter *first = hls_inbox_line(inbox, later);
    for (const struct hls_letter *line = first; line < first + lines; line++)
        hls_claim_line(line);
}

static inline void hls_inbox_post(const struct hls_draft *draft) {
    hls_show_release(draft->body);
    // Release: publishes the body.
    atomic_store_explicit(&hls_letter_of(draft->body)->stamp, draft->stamp, memory_order_release);
    if (__builtin_expect(draft->overflows, false))
        hls_inbox_post_overflow(draft->recipient, draft->body);
    hls_ring_prepared(draft->recipient);
    hls_inbox_claim_ahead(draft);
}

static inline const void *hls_inbox_peek_ring(struct hls_inbox *inbox) {
    struct hls_letter *letter = hls_inbox_line(inbox, inbox->head);
    uint64_t stamp = atomic_load_explicit(&letter->stamp, memory_order_acquire);
    if (hls_stamp_ticket(stamp) != inbox->head || stamp == 0)
        return NULL;
    hls_show_acquire(letter->body);
    return letter->body;
}

// The body of the next letter, or NULL. It stays valid until hls_inbox_discard.
static inline const void *hls_inbox_peek(struct hls_inbox *inbox) {
    const void *body = hls_inbox_peek_ring(inbox);
    if (body)
        return body;
    if (inbox->first_sorted || atomic_load_explicit(&inbox->overflow, memory_order_relaxed) ||
        hls_is_armed(&hls_bells[inbox - hls_inboxes]))
        return hls_inbox_look_further(inbox);
    return NULL;
}

static inline void hls_inbox_discard(struct hls_inbox *inbox, const void *body) {
    struct hls_letter *letter = hls_letter_of(body);
    unsigned lines = hls_stamp_lines(atomic_load_explicit(&letter->stamp, memory_order_relaxed));
    if (lines > 1 || letter != hls_inbox_line(inbox, inbox->head))
        hls_inbox_discard_long(inbox, body);
    inbox->head += lines;
    hls_show_release(&inbox->shown_head);
    // Release: hands the lines back to the senders.
    atomic_store_explicit(&inbox->shown_head, inbox->head, memory_order_release);
}
