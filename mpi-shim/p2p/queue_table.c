// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/queue_table.h"

#include "runtime/job/memory.h"

#include <stdlib.h>

// Where the key's queue is, or would be added.
static struct queued **find(const struct queue_table *table, struct match_key key) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash =
        ((uint64_t)(unsigned)key.source << 32 | (unsigned)key.tag) + key.context * golden;
    hash = (hash ^ hash >> 29) * golden;
    struct queued **link = &table->buckets[(hash >> 32) & (table->bucket_count - 1)];
    while (*link && !match_keys_equal((*link)->key, key))
        link = &(*link)->next_queue;
    return link;
}

static void grow(struct queue_table *table) {
    struct queue_table old = *table;
    table->bucket_count = old.bucket_count ? 4 * old.bucket_count : 16;
    table->buckets = hls_allocate(table->bucket_count, sizeof(void *));
    for (size_t i = 0; i < old.bucket_count; i++) {
        while (old.buckets[i]) {
            struct queued *first = old.buckets[i];
            old.buckets[i] = first->next_queue;
            first->next_queue = NULL;
            *find(table, first->key) = first;
        }
    }
    free(old.buckets);
}

void queue_table_append(struct queue_table *table, struct queued *item) {
    if (table->queue_count == table->bucket_count)
        grow(table);
    struct queued **link = find(table, item->key);
    if (*link) {
        list_insert_before(&(*link)->same_key, &item->same_key);
        return;
    }
    list_clear(&item->same_key);
    item->next_queue = NULL;
    *link = item;
    table->queue_count++;
}

void queue_table_remove(struct queue_table *table, struct queued *item) {
    struct queued **link = find(table, item->key);
    if (list_is_empty(&item->same_key)) {
        *link = item->next_queue;
        table->queue_count--;
        return;
    }
    if (*link == item) {
        struct queued *second = CONTAINER_OF(item->same_key.next, struct queued, same_key);
        second->next_queue = item->next_queue;
        *link = second;
    }
    list_remove(&item->same_key);
}

struct queued *queue_table_first(const struct queue_table *table, struct match_key key) {
    return table->queue_count ? *find(table, key) : NULL;
}
