// SPDX-License-Identifier: LGPL-3.0-or-later
// What a pragma, a call or a line of a placement file asks for an object's pages.
#pragma once

#include "include/hls.h"
#include "runtime/registry/registry.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
    HLS_POLICY_SHIFT = 8, // A descriptor numbers the policies from 0.
    HLS_KIND_MASK = (1 << HLS_POLICY_SHIFT) - 1,
};

struct hls_preference {
    const char *name;
    hls_kind_t kind;
    bool may_fail;         // Else the job stops when HLS_POLICY_BIND cannot be met.
    _Atomic bool was_used; // Only ever set.
    struct hls_census_row *row;

    // Ranges of the object that have preferences of their own, in the order of their starts.
    struct hls_preference *parts;
    struct hls_preference *next_part;
    size_t start;
    size_t end;
};

// Relaxed: it is read when the ranks have ended. Writing only once keeps the line shared.
static inline void hls_mark_used(struct hls_preference *preference) {
    if (!atomic_load_explicit(&preference->was_used, memory_order_relaxed))
        atomic_store_explicit(&preference->was_used, true, memory_order_relaxed);
}

static inline bool hls_binds(const struct hls_preference *preference) {
    return preference->kind & HLS_POLICY_BIND;
}

// Cuts an object at page boundaries into its parts and what lies between them, and visits those.
void hls_visit_pieces(struct hls_object object, void (*visit)(struct hls_object));

// Sends the pages of a piece that are yet to be touched where its preference says, ignoring its
// parts.
void hls_direct_pages(struct hls_object piece);

// Takes all the pages of a directed piece now. Returns false only if its preference may fail.
bool hls_claim_pages(struct hls_object piece);

// Directs an object and its parts, moves the pages that it has, and claims what is to be bound.
void hls_grant(struct hls_object object);
