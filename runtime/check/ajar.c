// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/ajar.h"

#include "runtime/check/writers.h"
#include "runtime/clock.h"
#include "runtime/job/job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_PAGES = 4,
    RUNS_BEFORE = 16, // So that a mistake in the loop itself still faults.
    MOST_DOUBLINGS = 32,
    LONGEST_GAP = 10 * HLS_MILLISECOND,
};

// Of the rank that runs the singles. Where ranks are processes, only its own mapping is open.
struct ajar {
    HLS_APART pthread_mutex_t lock; // Guards all changes.
    _Atomic int count;
    char *pages[MOST_PAGES];
    char *snapshots;
    _Atomic int sharers; // The size of their instance.
    const char *site;
    _Atomic bool is_in_single;
    struct range excused; // Where the snapshots no longer count. If anywhere, they are to be shut.

    // Each opening may split a huge page, so singles that write too many get ever fewer.
    unsigned doublings;
    uint64_t runs;
    int64_t latest_run;
};

static struct ajar *all; // By index.
static size_t page_size;
HLS_COMMON static _Atomic int ranks_with_pages;
HLS_COMMON static _Atomic bool is_ruled_out;

void start_ajar(void) {
    page_size = getpagesize();
    all = hls_allocate_common(hls_job->node_size, sizeof *all);
    for (int index = 0; index < hls_job->node_size; index++)
        all[index].lock = HLS_COMMON_LOCK;
}

static struct ajar *own_ajar(void) {
    return hls_current_index() == HLS_NO_INDEX ? NULL : &all[hls_current_index()];
}

static char *snapshot_of(const struct ajar *ajar, int number) {
    return ajar->snapshots + number * page_size;
}

static bool is_spoilt(const struct ajar *ajar) {
    return ajar->excused.end != NULL;
}

static void excuse(struct ajar *ajar, struct range bytes) {
    if (is_spoilt(ajar))
        bytes =
            range_between(MIN(bytes.start, ajar->excused.start), MAX(bytes.end, ajar->excused.end));
    ajar->excused = bytes;
}

static struct range all_bytes(void) {
    return range_of((char *)hls_shared_range.start, hls_shared_range.size);
}

static void stop_unless_excused(const struct ajar *ajar, const char *page, const char *snapshot) {
    for (const char *byte = page; byte < page + page_size; byte++) {
        if (*byte == snapshot[byte - page] ||
            (byte >= ajar->excused.start && byte < ajar->excused.end))
            continue;
        const char *name = hls_shared_name(byte);
        hls_stop(EXIT_FAILURE,
                 "a rank wrote to '%s' outside 'single', after the one at %s; move the write into "
                 "a 'single', or declare '%s' 'concurrent' if ranks write disjoint parts; --check "
                 "gives its line",
                 name, ajar->site, name);
    }
}

static void compare(const struct ajar *ajar) {
    for (int i = 0; i < ajar->count; i++)
        if (memcmp(ajar->pages[i], snapshot_of(ajar, i), page_size) != 0)
            stop_unless_excused(ajar, ajar->pages[i], snapshot_of(ajar, i));
}

// Shutting comes before the comparison, so that no write falls between them.
static void shut_locked(struct ajar *ajar) {
    for (int i = 0; i < ajar->count; i++)
        change_holds(range_of(ajar->pages[i], page_size), -1);
    compare(ajar);
    ajar->excused = (struct range){0};
    ranks_with_pages -= ajar->count > 0;
    ajar->count = 0;
}

// No process can shut another's mapping, so that one goes on comparing the other bytes.
static void make_way(struct ajar *ajar, struct range written) {
    pthread_mutex_lock(&ajar->lock);
    if (ajar->is_in_single) {
        excuse(ajar, all_bytes());
    } else if (hls_ranks_are_processes() && ajar != own_ajar()) {
        compare(ajar);
        excuse(ajar, written);
    } else {
        shut_locked(ajar);
    }
    pthread_mutex_unlock(&ajar->lock);
}

void shut_ajar(const struct hls_instance *instance) {
    struct ajar *ajar = &all[instance->members[0]];
    if (ajar->count > 0 && ajar->sharers == instance->size)
        make_way(ajar, all_bytes());
}

// Either this sees a rank that is adding its first page, or that rank sees `is_ruled_out`.
void shut_all_ajar(struct range written, bool for_good) {
    if (for_good && !is_ruled_out)
        is_ruled_out = true;
    for (int index = 0; ranks_with_pages > 0 && index < hls_job->node_size; index++)
        if (all[index].count > 0)
            make_way(&all[index], written);
}

static int64_t time_since_run(const struct ajar *ajar) {
    return hls_nanoseconds(CLOCK_MONOTONIC_COARSE) - ajar->latest_run;
}

static void review(struct ajar *ajar, bool is_frequent) {
    if (is_frequent && !is_spoilt(ajar) && !ajar->is_in_single)
        compare(ajar);
    else if (!ajar->is_in_single)
        shut_locked(ajar);
}

void review_ajar(void) {
    struct ajar *ajar = own_ajar();
    if (!ajar || ajar->count == 0)
        return;
    pthread_mutex_lock(&ajar->lock);
    review(ajar, time_since_run(ajar) < LONGEST_GAP);
    pthread_mutex_unlock(&ajar->lock);
}

bool begin_with_ajar(const struct hls_instance *instance, const char *site) {
    struct ajar *ajar = own_ajar();
    if (ajar->count > 0 && ajar->sharers != instance->size)
        return false;
    pthread_mutex_lock(&ajar->lock);
    int64_t gap = time_since_run(ajar);
    ajar->latest_run += gap;
    ajar->runs = gap < LONGEST_GAP ? ajar->runs + 1 : 0;
    bool is_frequent = ajar->runs >> ajar->doublings >= RUNS_BEFORE && !is_ruled_out;
    review(ajar, is_frequent);
    atomic_store_explicit(&ajar->sharers, instance->size, memory_order_relaxed);
    ajar->site = site;
    atomic_store_explicit(&ajar->is_in_single, is_frequent, memory_order_relaxed);
    pthread_mutex_unlock(&ajar->lock);
    if (is_frequent && !ajar->snapshots)
        ajar->snapshots = hls_allocate_common(MOST_PAGES, page_size);
    return is_frequent;
}

bool is_in_frequent_single(void) {
    return own_ajar() && own_ajar()->is_in_single;
}

void end_with_ajar(void) {
    struct ajar *ajar = own_ajar();
    pthread_mutex_lock(&ajar->lock);
    atomic_store_explicit(&ajar->is_in_single, false, memory_order_relaxed);
    if (is_spoilt(ajar))
        shut_locked(ajar);
    for (int i = 0; i < ajar->count; i++)
        memcpy(snapshot_of(ajar, i), ajar->pages[i], page_size);
    pthread_mutex_unlock(&ajar->lock);
    await_next_collective();
}

static bool has_page(const struct ajar *ajar, const char *page) {
    for (int i = 0; i < ajar->count; i++)
        if (ajar->pages[i] == page)
            return true;
    return false;
}

// Ranks rightly write heaps and `concurrent` data outside `single`.
static bool is_for_singles_alone(const struct hls_object *extent) {
    return !extent->heap && !extent->note;
}

bool may_be_ajar(struct range bytes) {
    const struct hls_object *extent = hls_extent_at(bytes.start);
    return extent && (is_for_singles_alone(extent) || bytes.end > extent->start + extent->size);
}

static bool add_page(struct ajar *ajar, char *page) {
    if (has_page(ajar, page))
        return true;
    const struct hls_object *extent = hls_extent_at(page);
    if (is_spoilt(ajar) || !is_for_singles_alone(extent) || extent->instance->size != ajar->sharers)
        return false;
    if (ajar->count == MOST_PAGES) {
        ajar->doublings = MIN(ajar->doublings + 1, MOST_DOUBLINGS);
        ajar->runs = 0;
        excuse(ajar, all_bytes());
        return false;
    }
    ajar->pages[ajar->count] = page;
    ranks_with_pages += ajar->count++ == 0;
    if (is_ruled_out)
        excuse(ajar, all_bytes());
    change_holds(range_of(page, page_size), 1);
    return true;
}

// A fault may come from a signal handler, and so find the lock held by its own thread.
bool leave_ajar(struct range pages) {
    struct ajar *ajar = own_ajar();
    if (!is_in_frequent_single() || (size_t)(pages.end - pages.start) > MOST_PAGES * page_size ||
        pthread_mutex_trylock(&ajar->lock) != 0)
        return false;
    while (pages.start < pages.end && ajar->is_in_single && add_page(ajar, pages.start))
        pages.start += page_size;
    pthread_mutex_unlock(&ajar->lock);
    return pages.start == pages.end;
}
