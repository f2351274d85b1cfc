// SPDX-License-Identifier: LGPL-3.0-or-later
// What the helper remembers of each region. It looks at one *span* of chunks at a time, and waits
// twice as long each time that it finds no new page there.
#pragma once

#include "runtime/share/protocol.h"

#include <stddef.h>

enum {
    SPAN_CHUNKS = 16,
    SPAN_SIZE = SPAN_CHUNKS * CHUNK_SIZE,
};

struct chunk {
    uint64_t fingerprint; // 0 if none was taken.
    int64_t since;        // When that was first seen.
    int64_t pinned_since; // Or 0 if it was not, the last time.
    uint32_t extent;      // That it shares, as far as the keeper knows.
    uint8_t strikes;      // How often merging it was in vain.
    bool is_full;         // Of private pages, so that merging would gain something.
    bool is_rewritten;    // It maps the pool, but uses no page of it.
    bool is_queued;
};

struct span {
    int64_t due;
    int wait;
    int private_pages;
    bool is_wanted; // One of its chunks is equal to one elsewhere.
    struct chunk chunks[SPAN_CHUNKS];
};

struct watch {
    uint64_t region; // Its number, or 0.
    uintptr_t start;
    size_t size;
    enum region_kind kind;
    int64_t due; // No span is due before.
    size_t span_count, next_to_sweep, last_grown;
    struct span *spans;
    struct span only_span;
};

// By the regions' slots.
extern struct watch *watches;
extern int watch_count;

void follow_regions(void);

// NULL if the region has gone.
struct watch *watch_of(struct place place);

static inline size_t chunk_index(const struct watch *watch, uintptr_t address) {
    return (address - watch->start) / CHUNK_SIZE;
}

static inline struct chunk *chunk_at(const struct watch *watch, size_t index) {
    return &watch->spans[index / SPAN_CHUNKS].chunks[index % SPAN_CHUNKS];
}

// Only the last may be short. Those after it have size 0.
size_t chunk_size(const struct watch *watch, size_t index);

void hasten_span(struct watch *watch, size_t index);

// Asks the kernel which pages are private. Returns whether there are more than before.
bool count_pages(struct watch *watch, size_t index);

// Tells the keeper that it shares no extent any longer.
void release_chunk(struct watch *watch, size_t index);
