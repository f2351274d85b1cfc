// SPDX-License-Identifier: LGPL-3.0-or-later
// A short cut past the inboxes, for two ranks that answer each other. Their letters take turns in
// the same memory, so the transfer that brings one also brings the right to write the next.
//
// A rank *listens* for a moment, and says how far it has read its inbox. The other may leave a
// letter only meanwhile, and only if that inbox holds nothing that the letter would overtake.
// Nobody writes while it listens, so there is at most one writer.
#pragma once

#include "runtime/transport/inbox.h"

enum {
    HLS_HOTLINE_LINES = 6
};

struct hls_hotline {
    // For the lower and the higher rank: its hls_listening_mark, or 0.
    HLS_APART _Atomic uint32_t marks[2];
    char body[HLS_HOTLINE_LINES * HLS_CACHE_LINE - 2 * sizeof(uint32_t)];
};

// One rank's view.
struct hls_handset {
    struct hls_hotline *hotline;
    _Atomic uint32_t *own_mark;
    _Atomic uint32_t *other_mark;
    struct hls_inbox *own_inbox;
    struct hls_inbox *other_inbox;
    uint32_t seen_mark;
};

// For two different indices, in a job whose ranks do not outnumber the processors.
HLS_EXPORT struct hls_handset hls_hotline_between(int own, int other);

// Senders are never so far ahead that the lost bits matter.
static inline uint32_t hls_listening_mark(uint64_t ticket) {
    return (uint32_t)ticket << 1 | 1;
}

// Returns the body to fill, or NULL if the letter has to go to the inbox.
static inline void *hls_hotline_draft(struct hls_handset *handset) {
    uint64_t tail = atomic_load_explicit(&handset->other_inbox->tail, memory_order_relaxed);
    // Acquire: the other has read the last letter.
    handset->seen_mark = HLS_LOAD_TO_ANSWER(handset->other_mark);
    hls_show_acquire(handset->other_mark);
    return handset->seen_mark == hls_listening_mark(tail) ? handset->hotline->body : NULL;
}

// Returns false if the other has stopped listening.
static inline bool hls_hotline_post(struct hls_handset *handset) {
    hls_show_release(handset->other_mark);
    // Release: publishes the body.
    return atomic_compare_exchange_strong_explicit(handset->other_mark, &handset->seen_mark, 0,
                                                   memory_order_acq_rel, memory_order_relaxed);
}

// All lines of a letter travel together, or the first would be gone again before the answer.
static inline void hls_hotline_claim(const struct hls_hotline *hotline, size_t bytes) {
    hls_relax_processor();
    for (size_t at = HLS_CACHE_LINE; at < sizeof hotline->marks + bytes; at += HLS_CACHE_LINE)
        hls_claim_line((const char *)hotline + at);
}

// Returns the other's letter, or NULL after so many polls or when the inbox has one. It stays valid
// until the next call with that handset.
static inline const void *hls_hotline_listen(const struct hls_handset *handset, size_t likely_bytes,
                                             int polls) {
    _Atomic uint32_t *mark = handset->own_mark;
    hls_show_release(mark);
    atomic_store_explicit(mark, hls_listening_mark(handset->own_inbox->head), memory_order_release);
    bool is_long =
        sizeof handset->hotline->marks + likely_bytes > HLS_CACHE_LINE && hls_longest_claim;
    do {
        hls_leave_time_to_answer();
        hls_relax_processor();
        if (hls_inbox_peek_ring(handset->own_inbox) || --polls == 0) {
            if (atomic_exchange_explicit(mark, 0, memory_order_acq_rel))
                return NULL;
            break;
        }
        if (is_long)
            hls_hotline_claim(handset->hotline, likely_bytes);
    } while (HLS_LOAD_TO_ANSWER(mark));
    hls_show_acquire(mark);
    return handset->hotline->body;
}
