// SPDX-License-Identifier: LGPL-3.0-or-later
// The pool. An extent is laid out like a *window* of the region that it was made for, so that
// adjacent chunks need only one mapping, whoever has published them and in whatever order.
#pragma once

#include "runtime/share/keeper/members.h"

enum {
    LARGEST_WINDOW = 64 << 20
};

struct extent {
    uint32_t number;
    int writable, readable;
    uint32_t start, size; // Of the window in the file.
    int64_t bytes;        // That the file takes.
    int64_t used_bytes;   // Summed over all who map them.
    double last_write;
    struct entry *entries;
    struct object *object;
    bool is_written[LARGEST_WINDOW / CHUNK_SIZE];
    uint64_t huge_pages; // A bit for each that was asked for.
    struct extent *next_unused;
};

// Returns NULL if the pool is full.
struct extent *store_chunk(struct member *helper, const struct offer *offer, const char *bytes,
                           uint32_t *offset);

// It has been so in the last second.
bool is_pool_full(void);

// An offered chunk is there already, so its neighbours should go there too.
void follow_extent(struct member *helper, const struct offer *offer, const struct extent *extent,
                   uint32_t offset);
void take_guide(struct member *helper, const struct offer *offer, struct member *other,
                const struct offer *others_offer);

// It is read-only. Returns -1 if the extent has been dropped.
int descriptor_of_extent(uint32_t number);

// An extent is dropped when its count is 0, and freed by the kernel when nothing maps it.
void count_uses(struct member *helper, struct use use);
void end_uses(struct member *helper);
void drop_unused_extents(void);
