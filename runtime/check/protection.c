// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/protection.h"

#include "arch-keys.h"
#include "runtime/abi.h"
#include "runtime/check/check.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/pages/pages.h"
#include "runtime/registry/shared.h"
#include "runtime/signals.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct page {
    uint32_t holds : 24;
    uint32_t guard : 8;
};

enum {
    KEPT_CHANGES = 256 // A process that has missed more looks at every page.
};

bool has_keys;

static int keys[GUARD_COUNT]; // 0 is that of all other memory.
static uint32_t all_keys;
static unsigned offset_of_rights;

HLS_DEFINE_COMMON_LOCK(lock);
static __thread int lock_depth __attribute__((tls_model("initial-exec")));
static sigset_t mask_before_lock;

static struct page *page_table; // For all of hls_shared_range.
static size_t page_size;
HLS_COMMON static char *end_of_guards;
static uint64_t updates = 1;
HLS_COMMON static _Atomic uint8_t scope_guards[HLS_SCOPE_COUNT];
HLS_COMMON static unsigned guarded_scopes;

// Only where ranks are processes.
static uint8_t *common_guards; // By page.
HLS_COMMON static struct range changes[KEPT_CHANGES];
HLS_COMMON static _Atomic uint64_t change_count;
static _Atomic uint64_t copied_changes;

static void copy_changes(void);

// A program that wants keys itself still gets three.
void take_keys(void) {
    int taken = EDGE;
    while (taken < GUARD_COUNT && (keys[taken] = hls_take_page_key()) > 0)
        all_keys |= key_mask(keys[taken++]);
    has_keys = taken == GUARD_COUNT;
    if (has_keys) {
        offset_of_rights = find_offset_of_rights();
        set_rights(0);
    }
    while (!has_keys && taken > EDGE)
        hls_return_page_key(keys[--taken]);
}

void start_protection(void) {
    page_size = getpagesize();
    page_table = hls_reserve_table(hls_shared_range.size / page_size, sizeof *page_table);
    if (!hls_ranks_are_processes())
        return;
    common_guards = hls_reserve_common_table(hls_shared_range.size / page_size, 1);
    hls_process_epochs.guard_changes = &change_count;
}

void lock_checks(void) {
    if (lock_depth == 0) {
        sigset_t before = hls_block_signals();
        pthread_mutex_lock(&lock);
        mask_before_lock = before;
    }
    if (lock_depth++ == 0 && copied_changes != change_count)
        copy_changes();
}

void unlock_checks(void) {
    if (--lock_depth > 0)
        return;
    sigset_t before = mask_before_lock;
    pthread_mutex_unlock(&lock);
    hls_restore_signals(&before);
}

static struct page *page_at(const char *address) {
    return &page_table[((uintptr_t)address - hls_shared_range.start) / page_size];
}

// A guard that changes meanwhile only makes the write fault again.
__attribute__((no_sanitize("thread"))) enum guard guard_at(const char *address) {
    return hls_is_shared(address) ? page_at(address)->guard : NO_GUARD;
}

// Scopes beyond the fourth share, which only hides some writes from regions of the wrong scope.
enum guard guard_of_scope(unsigned scope) {
    if (!scope_guards[scope]) {
        lock_checks();
        if (!scope_guards[scope])
            scope_guards[scope] = FIRST_SCOPE_GUARD + guarded_scopes++ % SCOPE_GUARDS;
        unlock_checks();
    }
    return scope_guards[scope];
}

struct range pages_around(const void *start, size_t size) {
    uintptr_t end = hls_shared_range.start + hls_shared_range.size;
    end = (uintptr_t)start + MIN(size, end - (uintptr_t)start);
    return range_between((char *)start - (uintptr_t)start % page_size,
                         (char *)roundup(end, page_size));
}

static enum guard guard_in_force(struct page page) {
    return page.holds > 0 || (!has_keys && page.guard >= FIRST_PART_GUARD) ? NO_GUARD : page.guard;
}

static bool is_writable(enum guard guard) {
    return guard == NO_GUARD || (has_keys && guard != SEALED);
}

static void protect(char *start, char *end, enum guard guard) {
    bool writable = is_writable(guard);
    updates++;
    if (start < end &&
        !hls_protect_pages(start, end - start, writable, has_keys ? keys[guard] : HLS_NO_KEY))
        hls_stop(EXIT_FAILURE,
                 "cannot protect HLS data: %s; raise vm.max_map_count, or use --no-check",
                 strerror(errno));
}

// Tells the kernel with one call for each run of pages that change alike. The guard of each page is
// `stride` after that of the last, and with NULL they stay.
static void update(struct range pages, int holds, const uint8_t *guard, size_t stride) {
    lock_checks();
    char *run = pages.start;
    enum guard run_guard = GUARD_COUNT; // For pages that stay as they are.
    struct page *page = page_at(pages.start);
    for (char *start = pages.start; start < pages.end; start += page_size, page++) {
        enum guard before = guard_in_force(*page);
        *page = (struct page){page->holds + holds, guard ? *guard : page->guard};
        guard = guard ? guard + stride : NULL;
        enum guard after = guard_in_force(*page) == before ? GUARD_COUNT : guard_in_force(*page);
        if (after == run_guard)
            continue;
        if (run_guard != GUARD_COUNT)
            protect(run, start, run_guard);
        run = start;
        run_guard = after;
    }
    if (run_guard != GUARD_COUNT)
        protect(run, pages.end, run_guard);
    end_of_guards = guard ? MAX(end_of_guards, pages.end) : end_of_guards;
    unlock_checks();
}

static uint8_t *common_guard_at(const char *address) {
    return &common_guards[page_at(address) - page_table];
}

void set_guard(struct range pages, enum guard guard) {
    lock_checks();
    update(pages, 0, &(uint8_t){guard}, 0);
    if (common_guards && pages.start < pages.end) {
        memset(common_guard_at(pages.start), guard, (pages.end - pages.start) / page_size);
        changes[change_count % KEPT_CHANGES] = pages;
        copied_changes = ++change_count;
    }
    unlock_checks();
}

static void copy_changes(void) {
    char *start = (char *)hls_shared_range.start;
    if (change_count - copied_changes > KEPT_CHANGES) {
        update(range_between(start, end_of_guards), 0, common_guards, 1);
        copied_changes = change_count;
    }
    for (; copied_changes < change_count; copied_changes++) {
        struct range pages = changes[copied_changes % KEPT_CHANGES];
        update(pages, 0, common_guard_at(pages.start), 1);
    }
}

bool copy_new_guards(void) {
    if (copied_changes == change_count)
        return false;
    lock_checks();
    unlock_checks();
    return true;
}

// The page may have been opened since the fault, so only a second one with no change between tells.
bool is_programs_protection(const char *address) {
    static __thread uint64_t updates_at_last_fault __attribute__((tls_model("initial-exec")));
    lock_checks();
    bool answer =
        updates_at_last_fault == updates && is_writable(guard_in_force(*page_at(address)));
    updates_at_last_fault = updates;
    unlock_checks();
    return answer;
}

uint32_t guard_mask(enum guard guard) {
    return has_keys && guard >= EDGE ? key_mask(keys[guard]) : 0;
}

void set_rights(uint32_t guards) {
    if (has_keys)
        write_rights(amend_rights(read_rights(), all_keys, guards));
}

bool set_rights_in(ucontext_t *context, uint32_t guards) {
    if (!has_keys)
        return false;
    uint32_t *rights = saved_rights(context, offset_of_rights);
    uint32_t before = *rights;
    *rights = amend_rights(before, all_keys, guards);
    return *rights != before;
}

void change_holds(struct range pages, int change) {
    update(pages, change, NULL, 0);
}

void hold_pages(struct holds *holds, struct range pages) {
    lock_checks();
    if (holds->count == holds->capacity) {
        holds->capacity = 2 * holds->capacity + 1;
        holds->ranges = hls_resize(holds->ranges, holds->capacity, sizeof *holds->ranges);
    }
    holds->ranges[holds->count++] = pages;
    update(pages, 1, NULL, 0);
    unlock_checks();
}

void release_holds(struct holds *holds) {
    if (holds->count == 0)
        return;
    lock_checks();
    while (holds->count > 0)
        update(holds->ranges[--holds->count], -1, NULL, 0);
    unlock_checks();
}

void release_holds_in(struct holds *holds, struct range pages) {
    lock_checks();
    for (int i = holds->count - 1; i >= 0; i--) {
        if (holds->ranges[i].start < pages.start || holds->ranges[i].start >= pages.end)
            continue;
        update(holds->ranges[i], -1, NULL, 0);
        holds->ranges[i] = holds->ranges[--holds->count];
    }
    unlock_checks();
}

// Another thread may have been between the table and the kernel, so holds count for nothing.
void remove_protection(void) {
    char *run = (char *)hls_shared_range.start;
    for (char *start = run; start < end_of_guards; start += page_size) {
        if (page_at(start)->guard == NO_GUARD) {
            protect(run, start, NO_GUARD);
            run = start + page_size;
        }
    }
    protect(run, end_of_guards, NO_GUARD);
}
