// SPDX-License-Identifier: LGPL-3.0-or-later
// Most memory differs between ranks, so at first only one chunk of a span is read, its *scout*. If
// that is equal elsewhere, the others go to the pool without waiting to be seen twice: that costs
// no memory, and spares the wait for the other rank. Old spans are read whole, as credit allows.
#include "runtime/share/helper/survey.h"

#include "runtime/share/fingerprint.h"
#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/hold.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/merge.h"
#include "runtime/share/helper/pace.h"
#include "runtime/share/helper/watch.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"
#include "runtime/share/program/process.h"

#include <sys/param.h>

enum {
    // The waits of a span, in milliseconds.
    REVISITED = 2,
    YOUNG = 16,
    OLD = 256,
    LONGEST_WAIT = 1 << 15,
    ZEROS_AGE = 1000, // Most are about to be overwritten.
    STRIKE_AGE = 250,
    SPANS_PER_CHECK = 16,
    BYTES_PER_SWEEP = 64 << 10,
    BYTES_PER_PRESSED_SWEEP = 8 << 10,
};

struct reading {
    const char *start;
    size_t size;
    size_t position;
    uint64_t fingerprint;
};

static struct offer offers[MOST_ITEMS];
static int offer_count;
static int64_t urged_bytes;
static bool has_more;

static void look_for_zeros(void *context) {
    struct reading *reading = context;
    reading->fingerprint = is_all_zeros(reading->start, reading->size) ? ZEROS : 0;
}

static void take_fingerprint(void *context) {
    struct reading *reading = context;
    reading->fingerprint = fingerprint_of(reading->start, reading->size, reading->position);
}

static uint64_t read_chunk(const struct watch *watch, size_t index, void how(void *)) {
    struct reading reading = {(char *)watch->start + index * CHUNK_SIZE, chunk_size(watch, index),
                              .position = index * CHUNK_SIZE};
    return try_reading(how, &reading) ? reading.fingerprint : 0;
}

static void send_offers(void) {
    struct verdict verdicts[MOST_ITEMS];
    if (offer_count > 0)
        offer_chunks(offers, offer_count, verdicts);
    for (int i = 0; i < offer_count; i++) {
        if (verdicts[i].answer != POOLED)
            continue;
        note_match();
        queue_change(offers[i].place, SHARE, verdicts[i]);
        if (!offers[i].is_urged)
            take_news(offers[i].place);
    }
    offer_count = 0;
    urged_bytes = 0;
}

static int memory_of(uintptr_t page) {
    int memory = 0;
    kernel(SYS_move_pages, 0, 1, &page, NULL, &memory);
    return memory;
}

static int64_t age_needed(const struct chunk *chunk) {
    if (is_last_resort())
        return 0;
    int64_t age = MAX(least_age(), chunk->fingerprint == ZEROS && !is_pressed() ? ZEROS_AGE : 0);
    return chunk->strikes < 2 ? age : MAX(age, STRIKE_AGE) << MIN(chunk->strikes - 1, 10);
}

// Returns whether it is as it was.
static bool consider_chunk(struct watch *watch, size_t index, bool is_urged) {
    struct chunk *chunk = chunk_at(watch, index);
    uint64_t fingerprint = read_chunk(watch, index, take_fingerprint);
    bool is_unchanged = fingerprint == chunk->fingerprint;
    if (!is_unchanged) {
        withdraw(chunk->fingerprint);
        chunk->fingerprint = fingerprint;
        chunk->since = helper.now;
    }
    struct place place = {watch->region, watch->start + index * CHUNK_SIZE};
    if (!fingerprint || helper.now - chunk->since < age_needed(chunk))
        return is_unchanged;
    if (fingerprint == ZEROS) {
        queue_change(place, CLEAR, (struct verdict){0});
        return is_unchanged;
    }
    offers[offer_count++] = (struct offer){
        .place = place,
        .fingerprint = fingerprint,
        .position = index * CHUNK_SIZE,
        .region_size = watch->size,
        .size = chunk_size(watch, index),
        .memory = (int16_t)memory_of(place.address),
        .kind = watch->kind,
        .wants_huge_pages = wants_huge_pages(),
        .is_urged = is_urged,
    };
    urged_bytes += is_urged ? CHUNK_SIZE : 0;
    return is_unchanged;
}

// There are pages beyond its huge page, so its zeros are the program's.
static bool is_past_front(const struct watch *watch, size_t index) {
    uint64_t entry = 0;
    size_t ahead = index * CHUNK_SIZE + CHUNK_SIZE + HUGE_PAGE;
    return ahead < watch->size &&
           read_pagemap(helper.pagemap, watch->start + ahead, PAGE, &entry) &&
           is_private_page(entry);
}

// The last chunk that has data is likely to be half written. A huge page comes with all its zeros.
static bool is_at_front(const struct watch *watch, size_t index) {
    if (chunk_size(watch, index + 1) == 0)
        return true;
    const struct chunk *next = chunk_at(watch, index + 1);
    return next->extent == NO_EXTENT &&
           (!next->is_full || (read_chunk(watch, index + 1, look_for_zeros) == ZEROS &&
                               !(is_pressed() && is_past_front(watch, index))));
}

static bool is_candidate(const struct watch *watch, size_t index, bool is_young) {
    const struct chunk *chunk = chunk_at(watch, index);
    return chunk->is_full && !chunk->is_queued && !(is_young && is_at_front(watch, index));
}

static void read_span(struct watch *watch, size_t first, const struct span *span) {
    bool is_young = span->wait < YOUNG;
    bool is_scouting = !span->is_wanted && !is_pressed();
    for (size_t index = first; index < first + SPAN_CHUNKS; index++) {
        if (!is_candidate(watch, index, is_young))
            continue;
        const struct chunk *chunk = chunk_at(watch, index);
        if (is_scouting && chunk->fingerprint > ZEROS && !chunk->is_rewritten && !has_credit())
            return;
        bool is_unchanged = consider_chunk(watch, index, span->is_wanted);
        if (is_scouting && (!is_unchanged || span->wait < OLD))
            return;
        is_scouting = false;
    }
}

// An extent is freed only when nothing maps it.
static void detach_rewritten(struct watch *watch, size_t first) {
    for (size_t index = first; index < first + SPAN_CHUNKS; index++)
        if (chunk_at(watch, index)->is_rewritten)
            queue_change((struct place){watch->region, watch->start + index * CHUNK_SIZE}, DETACH,
                         (struct verdict){0});
}

static void follow_growth(struct watch *watch, size_t index) {
    watch->last_grown = index;
    hasten_span(watch, index - 1);
    hasten_span(watch, index);
    hasten_span(watch, index + 1);
}

static bool can_grow(const struct watch *watch, size_t index) {
    size_t size = MIN(watch->size - index * SPAN_SIZE, SPAN_SIZE);
    return (size_t)watch->spans[index].private_pages < size / PAGE;
}

// Asking the kernel about pages is the larger part of a visit. If a span that has just been merged
// is written to, the sweep finds that.
static bool has_known_pages(const struct watch *watch, size_t index) {
    const struct span *span = &watch->spans[index];
    bool is_merged = span->private_pages == 0;
    for (int i = 0; i < SPAN_CHUNKS; i++)
        is_merged &= span->chunks[i].extent != NO_EXTENT;
    return span->wait < OLD && (is_merged || !can_grow(watch, index));
}

static void visit_span(struct watch *watch, size_t index) {
    struct span *span = &watch->spans[index];
    begin_spending();
    if (index % SPANS_PER_CHECK == 0)
        hold_if_outrun();
    if (!has_known_pages(watch, index) && count_pages(watch, index))
        follow_growth(watch, index);
    read_span(watch, index * SPAN_CHUNKS, span);
    if (span->wait >= (is_pressed() ? REVISITED : OLD))
        detach_rewritten(watch, index * SPAN_CHUNKS);
    span->wait = MIN(MAX(2 * span->wait, 2), LONGEST_WAIT);
    span->due = helper.now + span->wait;
}

static bool is_urgent(const struct span *span) {
    return is_pressed() ||
           (span->wait <= YOUNG && (is_growing() || (span->is_wanted && least_age() == 0)));
}

// Returns false if it has stopped early.
static bool visit_watch(struct watch *watch, int64_t enough, bool *can_pay) {
    watch->due = INT64_MAX;
    for (size_t index = 0; index < watch->span_count; index++) {
        struct span *span = &watch->spans[index];
        if (span->due <= helper.now && (is_urgent(span) || (*can_pay && (*can_pay = has_credit()))))
            visit_span(watch, index);
        watch->due = MIN(watch->due, span->due);
        if (offer_count > MOST_ITEMS - SPAN_CHUNKS || queued_bytes() + urged_bytes >= enough)
            send_offers();
        if (queued_bytes() >= enough) {
            watch->due = 0;
            return false;
        }
    }
    return true;
}

static void sweep_span(struct watch *watch, size_t index) {
    if (index < watch->span_count && count_pages(watch, index)) {
        follow_growth(watch, index);
        has_more = true;
    }
}

static size_t next_that_can_grow(const struct watch *watch, size_t index) {
    while (index < watch->span_count && !can_grow(watch, index))
        index++;
    return index;
}

// A region is mostly filled from its start, and onwards from where it last grew.
static void sweep_likely_spans(struct watch *watch) {
    size_t last = watch->last_grown, first = next_that_can_grow(watch, 0);
    for (size_t index = last; index <= last + 1 && index < watch->span_count; index++)
        if (index != first && can_grow(watch, index))
            sweep_span(watch, index);
    sweep_span(watch, first);
}

// Memory has grown where no span was due. The likely ones are tried, and the others in turn.
static void sweep(int64_t turns) {
    static int slot;
    for (int idle = 0, seen = 0; turns > 0 && idle < watch_count; seen++) {
        slot = (slot + 1) % watch_count;
        struct watch *watch = &watches[slot];
        size_t index = next_that_can_grow(watch, watch->next_to_sweep);
        if (seen < watch_count)
            sweep_likely_spans(watch);
        sweep_span(watch, index);
        watch->next_to_sweep = index < watch->span_count ? index + 1 : 0;
        idle = index < watch->span_count ? 0 : idle + 1;
        turns -= index < watch->span_count;
    }
}

// It goes on where it stopped, so that all regions get their turn.
static bool visit_watches(int64_t enough) {
    static int slot;
    bool can_pay = true;
    for (int turn = 0, first = slot; turn < watch_count; turn++) {
        int current = (first + turn) % watch_count;
        slot = can_pay ? current : slot;
        if (watches[current].due <= helper.now && !visit_watch(&watches[current], enough, &can_pay))
            return false;
    }
    send_offers();
    return true;
}

static void make_all_due(void) {
    for (struct watch *watch = watches; watch < watches + watch_count; watch++) {
        for (size_t index = 0; index < watch->span_count; index++)
            watch->spans[index].due = 0;
        watch->due = 0;
    }
}

void survey(int64_t enough) {
    follow_regions();
    if (take_review())
        make_all_due();
    do {
        has_more = false;
        if (queued_bytes() >= enough || !visit_watches(enough))
            return;
        sweep(take_unexplained_growth() /
              (is_pressed() ? BYTES_PER_PRESSED_SWEEP : BYTES_PER_SWEEP));
    } while (has_more);
}

void take_news(struct place place) {
    struct watch *watch = watch_of(place);
    if (!watch)
        return;
    size_t index = chunk_index(watch, place.address) / SPAN_CHUNKS;
    struct span *span = &watch->spans[index];
    has_more |= !span->is_wanted;
    span->is_wanted = true;
    span->wait = MIN(span->wait, YOUNG);
    span->due = watch->due = 0;
}
