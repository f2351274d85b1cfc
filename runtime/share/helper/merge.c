// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/merge.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/pace.h"
#include "runtime/share/helper/replace.h"
#include "runtime/share/helper/watch.h"
#include "runtime/share/kernel.h"
#include "runtime/share/pins.h"
#include "runtime/share/program/process.h"

#include <sys/param.h>

enum {
    QUEUE_LENGTH = 1 << 16
};

struct change {
    struct place place;
    struct verdict where;
    enum action action;
    uint32_t size; // 0 once it has been given up.
};

static struct change queue[QUEUE_LENGTH];
static int queue_length;
static int64_t bytes_in_queue, first_queued;

bool wants_huge_pages(void) {
    return this_process.wants_huge_pages || helper.has_huge_pages_always;
}

void queue_change(struct place place, enum action action, struct verdict where) {
    struct watch *watch = watch_of(place);
    size_t index = watch ? chunk_index(watch, place.address) : 0;
    if (!watch || chunk_at(watch, index)->is_queued || queue_length == QUEUE_LENGTH)
        return;
    chunk_at(watch, index)->is_queued = true;
    first_queued = queue_length == 0 ? helper.now : first_queued;
    queue[queue_length++] = (struct change){place, where, action, chunk_size(watch, index)};
    bytes_in_queue += (int64_t)chunk_size(watch, index);
}

int64_t queued_bytes(void) {
    return queue_length == QUEUE_LENGTH ? INT64_MAX / 2 : bytes_in_queue;
}

int64_t queued_since(void) {
    return first_queued;
}

static void settle(struct change *change, bool is_done) {
    struct watch *watch = watch_of(change->place);
    size_t index = chunk_index(watch, change->place.address);
    struct chunk *chunk = chunk_at(watch, index);
    chunk->is_queued = false;
    if (is_done && change->action == SHARE) {
        release_chunk(watch, index);
        chunk->extent = change->where.extent;
        count_use(chunk->extent, (int32_t)change->size);
    }
    if (is_done && change->action != DETACH) {
        int *private = &watch->spans[index / SPAN_CHUNKS].private_pages;
        *private = MAX(*private - (int)(change->size / PAGE), 0);
        chunk->is_full = false;
    }
    chunk->is_rewritten &= !is_done;
    chunk->strikes += (!is_done || change->action == CLEAR) && chunk->strikes < UINT8_MAX;
    chunk->since = helper.now;
    change->size = 0;
}

// Returns how long it took, or -1.
static int64_t drop_what_must_stay(void) {
    int64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    int probe = start_pin_probe();
    if (probe < 0)
        return -1;
    int64_t time = read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
    for (struct change *change = queue; change < queue + queue_length; change++) {
        uintptr_t address = change->place.address;
        const struct watch *watch = watch_of(change->place);
        if (!watch)
            change->size = 0;
        else if (!may_replace(address, change->size,
                              &chunk_at(watch, chunk_index(watch, address))->pinned_since))
            settle(change, false);
    }
    end_pin_probe(probe);
    return 2 * time; // The child takes as long to go.
}

static bool continues(const struct change *change, const struct change *before) {
    return change->size > 0 && change->action == before->action &&
           change->place.address == before->place.address + before->size &&
           change->where.extent == before->where.extent &&
           (change->action != SHARE || change->where.offset == before->where.offset + before->size);
}

static char *prepare_pages(const struct change *first, size_t size) {
    if (first->action == SHARE)
        return map_pool(open_extent(first->where.extent), first->where.offset, size);
    return first->action == CLEAR ? map_blank(size) : map_copy(first->place.address, size);
}

// Returns how many bytes are newly shared.
static int64_t merge_run(struct change *first, struct change *end) {
    uintptr_t start = first->place.address;
    size_t size = end[-1].place.address + end[-1].size - start;
    enum action action = first->action;
    char *pages = has_room_for_mappings() ? prepare_pages(first, size) : NULL;
    int64_t merged = 0;
    while (first < end) {
        uintptr_t address = first->place.address;
        struct change *last = first;
        size_t equal = 0;
        for (; pages && last < end &&
               is_equal(address + equal, pages + (address + equal - start), last->size);
             last++)
            equal += last->size;
        char *from = pages ? pages + (address - start) : NULL;
        bool is_done =
            equal > 0 && (action == CLEAR ? clear_pages(address, equal)
                                          : replace_pages(address, from, equal, action == SHARE));
        if (pages && (!is_done || action == CLEAR))
            kernel(SYS_munmap, from, equal ?: first->size);
        if (is_done && action == SHARE && wants_huge_pages())
            note_for_huge_pages(address, equal, first->where.offset);
        merged += is_done && action == SHARE ? (int64_t)equal : 0;
        do
            settle(first++, is_done);
        while (first < last);
    }
    return merged;
}

static bool needs_library(long call) {
    return call == SYS_madvise || call == SYS_mremap || call == SYS_munmap ||
           call == SYS_mprotect || call == SYS_process_vm_writev;
}

static void look_for_own_calls(void *unused) {
    (void)unused;
    if (hls_has_system_call((void *)this_process.code_start,
                            this_process.code_end - this_process.code_start, needs_library))
        give_up(IS_BYPASSED, "it makes system calls without the C library, as Go does");
}

// Before the first merge, so that a program with nothing to share does not pay for the search.
static bool passes_through_library(void) {
    static bool has_looked;
    if (!has_looked)
        try_reading(look_for_own_calls, NULL);
    has_looked = true;
    return !this_process.has_given_up;
}

bool merge_queue(void) {
    if (!passes_through_library())
        return false;
    int64_t probe_time = drop_what_must_stay();
    if (probe_time < 0) {
        complain(CANNOT_FORK, "");
        pause_work();
        return false;
    }
    int64_t merged = 0;
    for (struct change *first = queue, *end; first < queue + queue_length; first = end) {
        end = first + 1;
        if (first->size == 0)
            continue;
        while (end < queue + queue_length && continues(end, end - 1))
            end++;
        merged += merge_run(first, end);
    }
    queue_length = 0;
    bytes_in_queue = 0;
    note_batch(merged, probe_time);
    return true;
}
