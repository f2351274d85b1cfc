// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/transport/keyed-memory.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct entry {
    uint64_t key;
    void *block;
    long joins;
    long departures;
    struct entry *next;
};

// Keys are mostly consecutive, so a prime number of chains stays short up to a million of them.
enum {
    CHAINS = 65521
};

static struct entry *chains[CHAINS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct entry **find_or_add(uint64_t key) {
    struct entry **link = &chains[key % CHAINS];
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        *link = hls_allocate(1, sizeof **link);
        (*link)->key = key;
    }
    return link;
}

void *hls_keyed_memory_join(uint64_t key, size_t size) {
    pthread_mutex_lock(&lock);
    struct entry *entry = *find_or_add(key);
    if (!entry->block)
        entry->block = hls_allocate_apart(1, size);
    entry->joins++;
    void *block = entry->block;
    pthread_mutex_unlock(&lock);
    return block;
}

static void depart(struct entry **link, long members) {
    struct entry *entry = *link;
    if (++entry->departures < members)
        return;
    *link = entry->next;
    free(entry->block);
    free(entry);
}

void hls_keyed_memory_leave(uint64_t key, int members) {
    pthread_mutex_lock(&lock);
    depart(find_or_add(key), members);
    pthread_mutex_unlock(&lock);
}

void hls_keyed_memory_release(uint64_t key) {
    pthread_mutex_lock(&lock);
    struct entry **link = find_or_add(key);
    depart(link, (*link)->joins);
    pthread_mutex_unlock(&lock);
}

uint64_t hls_fresh_keys(unsigned count) {
    static _Atomic uint64_t given;
    // Each node owns a share of the keys in proportion to its ranks.
    uint64_t per_rank = (((uint64_t)1 << HLS_KEY_BITS) - HLS_FIRST_FRESH_KEY) / hls_job->size;
    uint64_t offset = atomic_fetch_add_explicit(&given, count, memory_order_relaxed);
    if (offset + count > per_rank * hls_job->node_size)
        hls_stop(EXIT_FAILURE, "the job has made more communicators than it can number");
    return HLS_FIRST_FRESH_KEY + per_rank * hls_job->first_rank + offset;
}
