// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/keeper/index.h"

#include "runtime/job/memory.h"
#include "runtime/share/fingerprint.h"
#include "runtime/share/keeper/extents.h"
#include "runtime/share/keeper/scope.h"

#include <stdlib.h>

struct entry {
    struct entry *next; // In its bucket.
    uint64_t fingerprint;
    int instance;
    uint32_t offset;
    struct extent *extent; // NULL until it is in the pool.
    struct entry *next_in_extent;
    struct member *first_helper;
    struct place first_place;
};

static struct entry **buckets;
static size_t bucket_count, entry_count;

// The low bits of a fingerprint are not random.
static struct entry **bucket_of(uint64_t fingerprint) {
    return &buckets[(fingerprint >> 2) % bucket_count];
}

static void link_entry(struct entry *entry) {
    entry->next = *bucket_of(entry->fingerprint);
    *bucket_of(entry->fingerprint) = entry;
}

static void grow(void) {
    struct entry **old = buckets;
    size_t old_count = bucket_count;
    bucket_count = 2 * bucket_count + 1023;
    buckets = hls_allocate(bucket_count, sizeof(struct entry *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(entry);
        }
    }
    free(old);
}

static struct entry *find_or_add(struct member *helper, const struct offer *offer) {
    if (entry_count >= bucket_count)
        grow();
    int instance = instance_of(offer->memory);
    struct entry *entry = *bucket_of(offer->fingerprint);
    while (entry && (entry->fingerprint != offer->fingerprint || entry->instance != instance))
        entry = entry->next;
    if (!entry) {
        entry = hls_allocate(1, sizeof *entry);
        entry->fingerprint = offer->fingerprint;
        entry->instance = instance;
        link_entry(entry);
        entry_count++;
    }
    if (!entry->first_helper || entry->first_helper->role == DEPARTED) {
        entry->first_helper = helper;
        entry->first_place = offer->place;
    }
    return entry;
}

static void remove_entry(struct entry *entry) {
    struct entry **link = bucket_of(entry->fingerprint);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    entry_count--;
    free(entry);
}

// A heap block may lie in a mapping, and so be offered as a part of two regions.
static bool was_seen_elsewhere(const struct entry *entry, const struct member *helper,
                               struct place place) {
    return entry->first_helper != helper || (entry->first_place.region != place.region &&
                                             entry->first_place.address != place.address);
}

struct verdict judge_offer(struct member *helper, const struct offer *offer) {
    const struct entry *entry = find_or_add(helper, offer);
    if (entry->extent) {
        follow_extent(helper, offer, entry->extent, entry->offset);
        return (struct verdict){POOLED, entry->extent->number, entry->offset};
    }
    bool is_wanted = offer->is_urged || was_seen_elsewhere(entry, helper, offer->place);
    return (struct verdict){.answer = is_wanted && !is_pool_full() ? WANTED : UNIQUE};
}

void publish(struct member *helper, const struct offer *offer, const char *bytes) {
    struct entry *entry = find_or_add(helper, offer);
    // The program may have been writing to it.
    if (entry->extent || fingerprint_of(bytes, offer->size, offer->position) != offer->fingerprint)
        return;
    // Two ranks that are level take turns at publishing, and must agree on the extent.
    struct offer first = *offer;
    first.place = entry->first_place;
    take_guide(helper, offer, entry->first_helper, &first);
    entry->extent = store_chunk(helper, offer, bytes, &entry->offset);
    if (!entry->extent)
        return;
    take_guide(entry->first_helper, &first, helper, offer);
    entry->next_in_extent = entry->extent->entries;
    entry->extent->entries = entry;
    if (was_seen_elsewhere(entry, helper, offer->place))
        add_news(entry->first_helper, entry->first_place);
}

void forget_offer(const struct member *helper, uint64_t fingerprint) {
    for (struct entry *entry = buckets ? *bucket_of(fingerprint) : NULL; entry;
         entry = entry->next) {
        if (entry->fingerprint == fingerprint && entry->first_helper == helper && !entry->extent) {
            remove_entry(entry);
            return;
        }
    }
}

void forget_entries(struct entry *first) {
    for (struct entry *entry = first, *next; entry; entry = next) {
        next = entry->next_in_extent;
        remove_entry(entry);
    }
}
