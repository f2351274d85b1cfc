// SPDX-License-Identifier: LGPL-3.0-or-later
// A hash table of first-in first-out queues, whose links live inside the items.
#pragma once

#include "mpi-shim/core/list.h"

#include <stdint.h>

struct match_key {
    uint64_t context;
    int source;
    int tag;
};

struct queued {
    struct match_key key;
    struct link same_key;      // A ring, in order from the item that the table points to.
    struct queued *next_queue; // Meaningful in that first item only.
};

struct queue_table {
    struct queued **buckets;
    size_t bucket_count; // 0 or a power of two.
    size_t queue_count;
};

void queue_table_append(struct queue_table *table, struct queued *item);
void queue_table_remove(struct queue_table *table, struct queued *item);

// Returns NULL when no item has the key.
struct queued *queue_table_first(const struct queue_table *table, struct match_key key);

static inline bool match_keys_equal(struct match_key a, struct match_key b) {
    return a.context == b.context && a.source == b.source && a.tag == b.tag;
}
