// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/overlaps.h"

#include "runtime/check/parts.h"
#include "runtime/check/protection.h"
#include "runtime/check/writers.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/order.h"
#include "runtime/pages/pages.h"
#include "runtime/stacks/source.h"
#include "runtime/sync/team.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    GRANULE = 64 << 10, // Each has a lock of its own.
    KEPT_EPOCHS = 8,    // As many collectives as a rank may be ahead of another.
    MOST_SUSPICIONS = 64,
};

// A root that gathers by messages receives what the senders have stored in the same bytes, which
// changes nothing. So only writes of one manner can overlap.
enum manner {
    STORED,
    RECEIVED,
    MANNER_COUNT,
};

// The owner of a range is the index of the rank that wrote it.
struct ledger {
    struct hls_collectives epoch;
    void *ranges;
};

struct granule {
    pthread_mutex_t lock;
    struct ledger ledgers[MANNER_COUNT][KEPT_EPOCHS];
};

// What other ranks may still be reading, having got it from the rank's latest collectives.
struct delivery {
    struct range bytes;
    const char *call;
    int root;
    unsigned epoch;
    unsigned stores;
};

struct rank {
    HLS_APART _Atomic struct hls_collectives collectives;
    struct delivery delivery;
    char *suspicions[MOST_SUSPICIONS];
    _Atomic int suspicion_count;
};

HLS_COMMON _Atomic bool uses_atomics;

static struct rank *ranks;
static struct granule *_Atomic *granules;
HLS_COMMON static _Atomic unsigned stores; // That have been seen.

void start_overlaps(void) {
    ranks = hls_allocate_common(hls_job->node_size, sizeof *ranks);
    granules = hls_reserve_common_table(hls_shared_range.size / GRANULE, sizeof *granules);
}

void note_collective(struct hls_collectives begun) {
    atomic_store_explicit(&ranks[hls_current_index()].collectives, begun, memory_order_relaxed);
}

// Only the meetings to which all ranks of the instance come keep their counts equal.
static struct hls_collectives epoch_of(int index, const struct hls_instance *instance) {
    struct hls_collectives epoch = ranks[index].collectives;
    if (hls_ranks_are_processes())
        epoch = hls_process_epochs.begun;
    for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++) {
        const struct hls_member *member = &hls_attendees[index].members[scope];
        if (member->team->instance->size >= instance->size)
            epoch.whole += member->round;
    }
    return epoch;
}

static struct granule *granule_at(const char *address) {
    struct granule *_Atomic *entry =
        &granules[((uintptr_t)address - hls_shared_range.start) / GRANULE];
    if (!*entry) {
        struct granule *made = hls_allocate_common(1, sizeof *made), *none = NULL;
        made->lock = HLS_COMMON_LOCK;
        hls_show_release(entry);
        if (!atomic_compare_exchange_strong(entry, &none, made))
            free(made);
    }
    hls_show_acquire(entry);
    return *entry;
}

static int enter_range(void **set, struct range bytes) {
    int rival = HLS_NO_INDEX;
    struct range rest = bytes;
    for (const struct range *found; rival == HLS_NO_INDEX && (found = first_overlap(set, rest));
         rest.start = found->end)
        rival = found->owner == bytes.owner ? HLS_NO_INDEX : found->owner;
    struct range *before = first_overlap(set, range_between(bytes.start - 1, bytes.start));
    if (rest.start == bytes.start && before && before->owner == bytes.owner)
        before->end = bytes.end;
    else if (rival == HLS_NO_INDEX)
        add_range(set, bytes);
    return rival;
}

// Returns another rank that has written some of the bytes, or HLS_NO_INDEX.
static int enter_write(struct range bytes, enum manner manner, struct hls_collectives epoch) {
    int rival = HLS_NO_INDEX;
    for (char *start = bytes.start, *end; start < bytes.end; start = end) {
        end =
            MIN(bytes.end, start + GRANULE - ((uintptr_t)start - hls_shared_range.start) % GRANULE);
        struct granule *granule = granule_at(start);
        pthread_mutex_lock(&granule->lock);
        struct ledger *ledger =
            &granule->ledgers[manner][(epoch.whole + epoch.partial) % KEPT_EPOCHS];
        if (memcmp(&ledger->epoch, &epoch, sizeof epoch) != 0) {
            clear_ranges(&ledger->ranges);
            ledger->epoch = epoch;
        }
        int found = enter_range(&ledger->ranges, (struct range){start, end, bytes.owner});
        rival = MAX(rival, found);
        pthread_mutex_unlock(&granule->lock);
    }
    return rival;
}

static void suspect(struct rank *rank, const char *text) {
    lock_checks();
    bool is_new = rank->suspicion_count < MOST_SUSPICIONS;
    for (int i = 0; i < rank->suspicion_count; i++)
        is_new &= strcmp(rank->suspicions[i], text) != 0;
    if (is_new)
        rank->suspicions[rank->suspicion_count++] = hls_common_copy(text);
    unlock_checks();
}

__attribute__((noinline)) static void report_suspicions(int index) {
    struct rank *rank = &ranks[index];
    lock_checks();
    for (int i = 0; i < rank->suspicion_count; i++) {
        if (!uses_atomics)
            hls_mistake(index, "%s", rank->suspicions[i]);
        free(rank->suspicions[i]);
    }
    rank->suspicion_count = 0;
    unlock_checks();
}

void confirm_suspicions(int index) {
    if (hls_checking && ranks[index].suspicion_count > 0)
        report_suspicions(index);
}

static void report_overlap(const struct subject *subject, const void *code) {
    char *text = hls_format(
        "wrote to the same bytes of %s as another rank at %s; 'concurrent' is for disjoint parts, "
        "so "
        "move a write that every rank makes into a 'single', or order the writes with a 'barrier'",
        describe_subject(subject).text, hls_source_trail(code).text);
    if (has_keys)
        hls_mistake(hls_current_index(), "%s", text);
    else
        suspect(&ranks[hls_current_index()], text);
    free(text);
}

static bool is_being_read(const struct delivery *delivery, struct range bytes) {
    return delivery->epoch == current_rank()->epoch && bytes.start < delivery->bytes.end &&
           bytes.end > delivery->bytes.start;
}

void note_store(const struct subject *subject, struct range bytes, const void *code) {
    int index = bytes.owner = hls_current_index();
    struct rank *rank = &ranks[index];
    atomic_fetch_add_explicit(&stores, 1, memory_order_relaxed);
    bool overlaps = enter_write(bytes, STORED, epoch_of(index, subject->instance)) != HLS_NO_INDEX;
    if (is_being_read(&rank->delivery, bytes))
        hls_mistake(index,
                    "wrote to %s at %s while other ranks may still read what %s gave them; put a "
                    "'barrier' before a write to the rank's own part, and move one that every rank "
                    "makes into a 'single'",
                    describe_subject(subject).text, hls_source_trail(code).text,
                    rank->delivery.call);
    else if (overlaps)
        report_overlap(subject, code);
}

// Broadcasts of one slice after another count as one, unless ranks write between them.
void hls_check_delivered(void *start, size_t size, int root, const char *call) {
    struct delivery *latest = &ranks[hls_current_index()].delivery;
    struct delivery delivery = {range_of(start, size), call, root, current_rank()->epoch, stores};
    if (latest->epoch + 1 == delivery.epoch && latest->stores == delivery.stores &&
        latest->root >= 0 && latest->root < root && latest->bytes.end == start)
        delivery.bytes.start = latest->bytes.start;
    *latest = delivery;
    await_next_collective();
}

bool hls_check_receive(void *start, size_t size, int index, const char *call) {
    copy_new_guards();
    if (guard_at(start) == NO_GUARD)
        return false;
    if (region_may_write(hls_extent_at(start))) {
        reclaim_pages(pages_around(start, size));
        return true;
    }
    struct subject subject = subject_at(start);
    if (subject.kind == LOOSE_BLOCK || subject.instance->size == 1)
        return false;
    if (subject.kind == CONCURRENT_DATA)
        release_pages(subject.pages, true);
    // A buffer may be larger than its message, so only its first byte is sure to be written.
    if (hls_checks != HLS_CHECKS_EXACT)
        size = 1;
    struct range bytes = {start, (char *)start + size, index};
    struct hls_collectives epoch = epoch_of(hls_current_index(), subject.instance);
    if (enter_write(bytes, RECEIVED, epoch) == HLS_NO_INDEX)
        return hls_checks == HLS_CHECKS_EXACT;
    hls_mistake(index,
                "had %s write to the same bytes of %s as another rank at %s; use a collective such "
                "as MPI_Bcast, or let one rank make the call inside a 'single'",
                call, describe_subject(&subject).text, hls_source_trail(NULL).text);
    return false;
}
