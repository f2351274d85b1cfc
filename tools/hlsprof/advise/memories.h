// SPDX-License-Identifier: GPL-3.0-or-later
// The memories of one node of the machine that the advice is for.
#pragma once

#include "arch.h"
#include "include/hls.h"

#include <stdint.h>

enum {
    MOST_MEMORIES = 64,
    MOST_STAGES = 64 // Of a run; see stages.h.
};

struct memory {
    const char *name;
    enum hls_kind kind;
    int64_t pages;
    double load_cost, store_cost; // Of one miss.
    double stream_cost;           // Of one that the prefetcher foresees, or 0 if it is no cheaper.
    int64_t used;                 // Pages, in the fullest stage.
    int64_t used_in_stage[MOST_STAGES];
};

struct memories {
    int count;
    struct memory list[MOST_MEMORIES];
    const char *origin; // Of the costs, for people.
};

// Stops with the line's number at the first mistake.
void read_memories(const char *path, struct memories *memories);

// From the loaded topology, as hlsinfo shows it. Costs are in nanoseconds.
void find_memories(struct memories *memories);

// Where data goes that no line places: the first of the default kind, else the last.
static inline struct memory *ordinary_memory(struct memories *memories) {
    struct memory *memory = memories->list;
    while (memory->kind != HLS_KIND_DEFAULT && memory + 1 < memories->list + memories->count)
        memory++;
    return memory;
}

static inline int64_t pages_for(int64_t bytes) {
    return bytes / HLS_PAGE_SIZE + (bytes % HLS_PAGE_SIZE > 0);
}
