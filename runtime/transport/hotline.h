// SPDX-License-Identifier: LGPL-3.0-or-later
// A short cut past the inboxes, for two ranks that answer each other. Their letters take turns in
// the same memory, so the transfer that brings one also brings the right to write the next.
//
// A rank that *listens* says how far it has read its inbox, and reads no further until it has a
// letter or has *hung up*. The other may leave one letter meanwhile, and only if that inbox holds
// nothing that the letter would overtake. Nobody writes while it listens, so there is at most one
// writer. No bell is rung, so a rank hangs up before it sleeps.
#pragma once

#include "runtime/transport/inbox.h"

enum {
    HLS_HOTLINE_LINES = 6
};

struct hls_hotline {
    // Half for each rank: its hls_listening_mark, or 0.
    HLS_APART _Atomic uint64_t marks;
    char body[HLS_HOTLINE_LINES * HLS_CACHE_LINE - sizeof(uint64_t)];
};

// One rank's view.
struct hls_handset {
    struct hls_hotline *hotline;
    uint64_t own_half; // As a mask.
    struct hls_inbox *own_inbox;
    struct hls_inbox *other_inbox;
    uint64_t seen_marks;
    bool is_listening;
};

// For two different indices, in a job whose ranks do not outnumber the processors.
HLS_EXPORT struct hls_handset hls_hotline_between(int own, int other);

// Senders are never so far ahead that the lost bits matter.
static inline uint64_t hls_listening_mark(uint64_t ticket, uint64_t half) {
    uint64_t mark = (uint32_t)ticket << 1 | 1;
    return (mark << 32 | mark) & half;
}

static inline uint64_t hls_own_mark(const struct hls_handset *handset) {
    return hls_listening_mark(handset->own_inbox->head, handset->own_half);
}

// For a rank that is not listening. Returns the body to fill, or NULL if the letter has to go to
// the inbox.
static inline void *hls_hotline_draft(struct hls_handset *handset) {
    uint64_t tail = atomic_load_explicit(&handset->other_inbox->tail, memory_order_relaxed);
    uint64_t listening = hls_listening_mark(tail, ~handset->own_half);
    // Acquire: the other has read the last letter. Marks that came with a letter will do, since the
    // other cannot write until this rank listens again.
    if (handset->seen_marks != listening)
        handset->seen_marks = HLS_LOAD_TO_ANSWER(&handset->hotline->marks);
    hls_show_acquire(&handset->hotline->marks);
    return handset->seen_marks == listening ? handset->hotline->body : NULL;
}

// Returns false if the other has hung up. A rank that `listens` from here on need not keep the line
// until its next call.
static inline bool hls_hotline_post(struct hls_handset *handset, bool listens) {
    hls_show_release(&handset->hotline->marks);
    // Release: publishes the body.
    bool is_posted = atomic_compare_exchange_strong_explicit(
        &handset->hotline->marks, &handset->seen_marks, listens ? hls_own_mark(handset) : 0,
        memory_order_acq_rel, memory_order_relaxed);
    handset->is_listening = is_posted && listens;
    handset->seen_marks = 0;
    return is_posted;
}

static inline const void *hls_hotline_take(struct hls_handset *handset) {
    hls_show_acquire(&handset->hotline->marks);
    handset->is_listening = false;
    return handset->hotline->body;
}

// For a rank that is listening. Returns the other's letter, or NULL if it has left none. That stays
// valid until the next call with the handset.
static inline const void *hls_hotline_hang_up(struct hls_handset *handset) {
    handset->seen_marks = atomic_fetch_and_explicit(&handset->hotline->marks, ~handset->own_half,
                                                    memory_order_acq_rel);
    handset->is_listening = false;
    return handset->seen_marks & handset->own_half ? NULL : hls_hotline_take(handset);
}

// All lines of a letter travel together, or the first would be gone again before the answer.
static inline void hls_hotline_claim(const struct hls_hotline *hotline, size_t bytes) {
    hls_hold_back(hls_stalls_for[HLS_LONG_LETTER]);
    for (size_t at = HLS_CACHE_LINE; at < sizeof hotline->marks + bytes; at += HLS_CACHE_LINE)
        hls_claim_line((const char *)hotline + at);
}

// Waits for the other's letter, and hangs up after so many polls or when the inbox has one.
static inline const void *hls_hotline_listen(struct hls_handset *handset, size_t likely_bytes,
                                             int polls) {
    struct hls_hotline *hotline = handset->hotline;
    if (!handset->is_listening) {
        hls_show_release(&hotline->marks);
        atomic_fetch_or_explicit(&hotline->marks, hls_own_mark(handset), memory_order_release);
    }
    bool is_long = sizeof hotline->marks + likely_bytes > HLS_CACHE_LINE && hls_longest_claim;
    hls_hold_back(is_long ? 0 : hls_stalls_for[HLS_SHORT_LETTER]);
    for (; !hls_inbox_peek_ring(handset->own_inbox) && --polls > 0; hls_relax_processor()) {
        if (is_long)
            hls_hotline_claim(hotline, likely_bytes);
        handset->seen_marks = HLS_LOAD_TO_ANSWER(&hotline->marks);
        if (!(handset->seen_marks & handset->own_half))
            return hls_hotline_take(handset);
    }
    return hls_hotline_hang_up(handset);
}
