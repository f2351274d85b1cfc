// SPDX-License-Identifier: LGPL-3.0-or-later
// A rank cannot see what the others write, so it goes by its own *parts*: what it has changed
// outside regions. They are *passed* once a collective of the whole job has taken them.
//
//   - If it meets others while it has parts, they will have some too. So the extent is *closed*
//     until a collective delivers to it, and a read stops the job.
//   - Parts that are never passed stop the job at its end, since another rank may have read them.
//
// Pages are read-only, and the first write to one makes a *twin* of it, from which the parts
// differ. The MPI and this file use the open view.
#include "runtime/site/apart.h"

#include "arch-context.h"
#include "runtime/check/blocks.h"
#include "runtime/check/check.h"
#include "runtime/job/job.h"
#include "runtime/pages/pages.h"
#include "runtime/site/site.h"
#include "runtime/stacks/source.h"
#include "runtime/storage/block-map.h"
#include "runtime/storage/variables.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#define REMEDY                                                                                     \
    "remove the cause that was given at the start, or set HLS_CHECK=0 if only MPI calls pass the " \
    "parts on"

enum page_state {
    SETTLED,
    STORED,
    AWAITED, // A call may yet write it.
};

// The note of an extent: that of a `concurrent` variable, or of any heap, which one may point to.
struct watch {
    char *start;
    size_t page_count;
    uint8_t *states;
    char *twins;
    size_t unsettled_count;
    bool is_closed;
    int protection; // Of all pages, or UNEVEN.
    struct watch *next;
};

enum {
    UNEVEN = -1,
    MOST_RUNS = 4096, // Of an extent's pages that are opened together. Each may take a mapping.
};

_Atomic bool hls_site_watches_parts;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // Guards all watches and the next two.
static struct watch *watches;
static int regions;

// Offsets in an extent.
struct overlap {
    size_t from;
    size_t to;
};

// A block may span several extents.
static struct overlap overlap_of(const struct watch *watch, const char *start, size_t size) {
    intptr_t from = (intptr_t)start - (intptr_t)watch->start;
    intptr_t limit = (intptr_t)watch->page_count * HLS_PAGE_SIZE;
    intptr_t to = from + (intptr_t)MIN(size, hls_shared_range.size);
    return (struct overlap){MIN(MAX(from, 0), limit), MIN(MAX(to, 0), limit)};
}

static struct watch *watch_at(const void *address) {
    const struct hls_object *extent = hls_is_shared(address) ? hls_extent_at(address) : NULL;
    return extent ? extent->note : NULL;
}

static char *page_of(const struct watch *watch, size_t page) {
    return watch->start + hls_segment.to_open_view + page * HLS_PAGE_SIZE;
}

static char *twin_of(const struct watch *watch, size_t page) {
    return watch->twins + page * HLS_PAGE_SIZE;
}

static void protect(char *start, size_t page_count, int protection) {
    if (mprotect(start, page_count * HLS_PAGE_SIZE, protection) != 0)
        hls_stop(EXIT_FAILURE, "cannot watch the parts of '%s': %s; " REMEDY,
                 hls_extent_at(start)->name ?: "concurrent data", strerror(errno));
}

static void protect_evenly(struct watch *watch) {
    int protection = watch->is_closed ? PROT_NONE : PROT_READ | (regions > 0 ? PROT_WRITE : 0);
    if (hls_site_watches_parts && protection != watch->protection) {
        protect(watch->start, watch->page_count, protection);
        watch->protection = protection;
    }
}

static bool equals_twin(const struct watch *watch, size_t page) {
    return memcmp(page_of(watch, page), twin_of(watch, page), HLS_PAGE_SIZE) == 0;
}

// The twin of a settled page is zeros, and takes no memory.
static void settle(struct watch *watch, size_t page) {
    madvise(twin_of(watch, page), HLS_PAGE_SIZE, MADV_DONTNEED);
    watch->states[page] = SETTLED;
    watch->unsettled_count--;
}

static void open_pages(struct watch *watch, struct overlap bytes) {
    size_t first = bytes.from / HLS_PAGE_SIZE, end = howmany(bytes.to, HLS_PAGE_SIZE);
    protect(watch->start + first * HLS_PAGE_SIZE, end - first, PROT_READ | PROT_WRITE);
    watch->protection = UNEVEN;
}

static void open_for_parts(struct watch *watch, struct overlap bytes, enum page_state state) {
    for (size_t page = bytes.from / HLS_PAGE_SIZE; page * HLS_PAGE_SIZE < bytes.to; page++) {
        if (watch->states[page] == SETTLED && !equals_twin(watch, page))
            memcpy(twin_of(watch, page), page_of(watch, page), HLS_PAGE_SIZE);
        watch->unsettled_count += watch->states[page] == SETTLED;
        watch->states[page] = MAX(watch->states[page], state);
    }
    open_pages(watch, bytes);
}

static struct overlap run_around(const struct watch *watch, const char *address) {
    size_t size = howmany(watch->page_count, MOST_RUNS) * HLS_PAGE_SIZE;
    return overlap_of(watch, address - (size_t)(address - watch->start) % size, size);
}

static bool may_be_part(const char *address) {
    if (!hls_extent_at(address)->heap)
        return true;
    const char *page = address - (uintptr_t)address % HLS_PAGE_SIZE;
    for (const char *byte = page; byte < page + HLS_PAGE_SIZE;) {
        struct hls_block block = {.start = (char *)byte, .size = HLS_GRANULE};
        if (hls_find_block(byte, &block) && block.root &&
            hls_is_concurrent(block.root->definition->descriptor))
            return true;
        byte = block.start + block.size;
    }
    return false;
}

// A heap also has the blocks of other variables, and of libraries that set themselves up in a
// `single`. Those stay open until the next meeting.
static void open_other_block(struct watch *watch, const char *address) {
    struct hls_mapped_block block = {0};
    hls_block_holding(address, &block);
    struct overlap bytes = hls_block_owns_pages(block.size)
                               ? overlap_of(watch, block.start, block.size)
                               : overlap_of(watch, address, 1);
    open_pages(watch, bytes);
}

static void close_if_changed(struct watch *watch) {
    for (size_t page = 0;
         !watch->is_closed && watch->unsettled_count > 0 && page < watch->page_count; page++)
        if (watch->states[page] == STORED && equals_twin(watch, page))
            settle(watch, page);
    watch->is_closed |= watch->unsettled_count > 0;
}

// `change` is that of the count of regions.
static void meet(int change) {
    pthread_mutex_lock(&lock);
    regions += change;
    for (struct watch *watch = watches; watch; watch = watch->next) {
        close_if_changed(watch);
        protect_evenly(watch);
    }
    pthread_mutex_unlock(&lock);
}

void hls_site_note_meeting(void) {
    meet(0);
}

static void begin_region(const struct hls_instance *instance) {
    (void)instance;
    meet(1);
}

static void end_region(void) {
    meet(-1);
}

// A region may refill what a reduction has taken. Returns whether one does.
static bool reopen_for_region(struct watch *watch) {
    if (regions == 0 || (watch->is_closed && watch->unsettled_count > 0))
        return false;
    watch->is_closed = false;
    protect_evenly(watch);
    return true;
}

static void expect_input(struct watch *watch, struct overlap bytes) {
    if (bytes.from == bytes.to || reopen_for_region(watch))
        return;
    if (!may_be_part(watch->start + bytes.from))
        open_pages(watch, bytes);
    else if (regions == 0)
        open_for_parts(watch, bytes, AWAITED);
}

void hls_site_note_parts(void *start, size_t size) {
    if (!hls_is_shared(start))
        return;
    pthread_mutex_lock(&lock);
    for (struct watch *watch = watches; watch; watch = watch->next)
        expect_input(watch, overlap_of(watch, start, size));
    pthread_mutex_unlock(&lock);
}

static void pass(struct watch *watch, struct overlap bytes, bool is_delivered) {
    if (bytes.from == bytes.to)
        return;
    for (size_t from = bytes.from, to; from < bytes.to && watch->unsettled_count > 0; from = to) {
        size_t page = from / HLS_PAGE_SIZE;
        to = MIN(bytes.to, (page + 1) * HLS_PAGE_SIZE);
        if (watch->states[page] == SETTLED)
            continue;
        if (to - from < HLS_PAGE_SIZE)
            memcpy(watch->twins + from, page_of(watch, 0) + from, to - from);
        if (to - from == HLS_PAGE_SIZE || equals_twin(watch, page))
            settle(watch, page);
    }
    watch->is_closed &= !is_delivered;
    protect_evenly(watch);
}

void hls_site_note_passed(const void *start, size_t size, bool is_delivered) {
    pthread_mutex_lock(&lock);
    for (struct watch *watch = watches; watch; watch = watch->next)
        pass(watch, overlap_of(watch, start, size), is_delivered);
    pthread_mutex_unlock(&lock);
}

void hls_site_refuse_window(const void *base) {
    if (watch_at(base))
        hls_stop(
            EXIT_FAILURE,
            "rank %d would not see what is put into the others' parts of '%s', since they keep "
            "their own copies; " REMEDY,
            hls_rank_of(hls_current_index()), hls_shared_name(base));
}

// Returns false if the access would miss the others' parts.
static bool let_through(struct watch *watch, const char *address, bool is_write) {
    if (is_write && reopen_for_region(watch))
        return true;
    if (!may_be_part(address))
        open_other_block(watch, address);
    else if (is_write && regions == 0)
        open_for_parts(watch, run_around(watch, address), STORED);
    else
        return false;
    return true;
}

bool hls_site_takes_part(int number, const siginfo_t *details, void *context) {
    const char *address = details->si_addr;
    bool is_ours = hls_site_watches_parts && number == SIGSEGV && details->si_code == SEGV_ACCERR;
    struct watch *watch = is_ours ? watch_at(address) : NULL;
    if (!watch || (size_t)(address - watch->start) >= watch->page_count * HLS_PAGE_SIZE)
        return false;
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    bool is_write = fault_is_write(context);
    bool is_our_fault = is_write || watch->is_closed;
    watch->protection = UNEVEN; // The program may have changed it too.
    bool is_too_early = is_our_fault && !let_through(watch, address, is_write);
    pthread_mutex_unlock(&lock);
    if (is_too_early)
        hls_stop(EXIT_FAILURE,
                 "rank %d used '%s' at %s, where it would not see the others' parts, since they "
                 "keep their own copies; " REMEDY,
                 hls_rank_of(hls_current_index()), hls_shared_name(address),
                 hls_source_trail(interrupted_code(context)).text);
    errno = saved_errno;
    return is_our_fault;
}

static const char *find_part(const struct watch *watch) {
    for (size_t page = 0; watch->unsettled_count > 0 && page < watch->page_count; page++)
        if (watch->states[page] != SETTLED && !equals_twin(watch, page))
            return watch->start + page * HLS_PAGE_SIZE;
    return NULL;
}

// Destructors may read anything.
void check_parts_were_passed(void) {
    if (!atomic_exchange(&hls_site_watches_parts, false))
        return;
    for (struct watch *watch = watches; watch; watch = watch->next) {
        protect(watch->start, watch->page_count, PROT_READ | PROT_WRITE);
        const char *part = find_part(watch);
        if (part)
            hls_stop(EXIT_FAILURE,
                     "the result may be wrong: rank %d has written parts of '%s' that the others "
                     "never got, since they keep their own copies; " REMEDY,
                     hls_rank_of(hls_current_index()), hls_shared_name(part));
    }
}

static bool is_concurrent_copy(const struct hls_object *object) {
    return object->type == HLS_COPY && hls_is_concurrent(object->copy->definition->descriptor);
}

static bool may_have_parts(const struct hls_object *object) {
    return is_concurrent_copy(object) ||
           (object->type == HLS_EXTENT && object->heap && hls_is_shared(object->start));
}

static void add_watch(struct hls_object *object) {
    static const _Atomic uint64_t never_idle = HLS_NOT_IDLE; // So all collectives come to us.
    struct hls_object *extent = hls_extent_at(object->start);
    size_t count = howmany(extent->size, HLS_PAGE_SIZE);
    struct watch *watch = hls_allocate(1, sizeof *watch);
    pthread_mutex_lock(&lock);
    *watch = (struct watch){extent->start,          count,
                            hls_allocate(count, 1), hls_reserve_table(count, HLS_PAGE_SIZE),
                            .protection = UNEVEN,   .next = watches};
    extent->note = watches = watch;
    if (object->type == HLS_COPY) {
        hls_site_watches_parts = true;
        hls_process_epochs.guard_changes = &never_idle;
    }
    for (; watch; watch = watch->next)
        if (watch->unsettled_count == 0)
            protect_evenly(watch);
    pthread_mutex_unlock(&lock);
}

static void install_nothing(void) {
}

// A child has data of its own.
static void stop_watching(void) {
    hls_site_watches_parts = false;
}

void watch_own_parts(void) {
    static struct hls_subscriber subscriber = {
        .follows = may_have_parts,
        .added = add_watch,
        .writing_begins = begin_region,
        .writing_ends = end_region,
        .meeting_begins = hls_site_note_meeting,
    };
    hls_blocks_start();
    hls_subscribe(&subscriber);
    hls_site_preload.take_faults(install_nothing);
    pthread_atfork(NULL, NULL, stop_watching);
}

static void refuse(struct hls_object *object) {
    hls_stop(EXIT_FAILURE,
             "rank %d would not see all the others' parts of '%s', since some keep their own "
             "copies; " REMEDY,
             hls_rank_of(hls_current_index()), object->name);
}

void refuse_concurrent_data(void) {
    static struct hls_subscriber subscriber = {.follows = is_concurrent_copy, .added = refuse};
    hls_subscribe(&subscriber);
}
