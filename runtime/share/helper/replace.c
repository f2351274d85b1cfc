// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/replace.h"

#include "runtime/share/helper/helper.h"
#include "runtime/share/helper/link.h"
#include "runtime/share/helper/merge.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"
#include "runtime/share/program/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <string.h>
#include <sys/param.h>

enum {
    USUAL_MOST_MAPPINGS = 65530,
    MAPPINGS_PER_CHANGE = 2,
    CHANGES_PER_COUNT = 1024,
    RECOUNT_INTERVAL = 5000, // Milliseconds.
    LASTING_PIN = 500,
    MOST_HUGE_PAGES = 4096,
    DUMP_PRIVATE_FILES = 1 << 2,
};

struct comparison {
    const void *one, *other;
    size_t size;
    bool is_equal;
};

static long changes_allowed;
static uintptr_t huge_pages[MOST_HUGE_PAGES];
static int huge_page_count;

static long count_mappings(void) {
    char text[16 << 10] = "";
    long file = kernel(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY), count = 0;
    for (long size; (size = kernel(SYS_read, file, text, sizeof text)) > 0;)
        for (long i = 0; i < size; i++)
            count += text[i] == '\n';
    kernel(SYS_close, file);
    return count;
}

bool has_room_for_mappings(void) {
    static int64_t next_count;
    if (changes_allowed <= 0 && helper.now >= next_count) {
        long most = number_after(AT_FDCWD, "/proc/sys/vm/max_map_count", "", 10);
        long room = (most > 0 ? most : USUAL_MOST_MAPPINGS) / 2 - count_mappings();
        changes_allowed = MIN(room / MAPPINGS_PER_CHANGE, CHANGES_PER_COUNT);
        next_count = changes_allowed > 0 ? 0 : helper.now + RECOUNT_INTERVAL;
    }
    if (changes_allowed <= 0)
        complain(TOO_MANY_MAPPINGS, "");
    return changes_allowed > 0;
}

static bool has_policy(uintptr_t page) {
    int mode = MPOL_DEFAULT;
    kernel(SYS_get_mempolicy, &mode, NULL, 0, page, MPOL_F_ADDR);
    return mode != MPOL_DEFAULT;
}

// A peer that is reading a page pins it too, for a moment.
static void note_pin(int64_t *since, bool is_pinned) {
    *since = is_pinned ? *since ?: helper.now : 0;
    if (is_pinned && helper.now - *since >= LASTING_PIN)
        complain(IS_PINNED, "");
}

bool may_replace(uintptr_t start, size_t size, int64_t *pinned_since) {
    uint64_t entries[CHUNK_SIZE / PAGE];
    if (!read_pagemap(helper.pagemap, start, size, entries))
        return false;
    bool is_pinned = false;
    for (size_t page = 0; page < size / PAGE; page++)
        is_pinned |= is_private_page(entries[page]);
    note_pin(pinned_since, is_pinned);
    if (is_pinned)
        return false;
    for (size_t page = 0; page < size / PAGE; page++) {
        uint64_t entry = entries[page];
        bool is_anonymous = (entry & (PAGE_IS_PRESENT | PAGE_IS_OF_FILE)) == PAGE_IS_PRESENT;
        if (!is_anonymous && (entry & PAGE_IS_SWAPPED || !mark_of(start + page * PAGE)))
            return false;
    }
    if (kernel(SYS_msync, start, size, MS_INVALIDATE) == -EBUSY || has_policy(start) ||
        has_policy(start + size - PAGE)) {
        complain(IS_BOUND, "");
        return false;
    }
    return true;
}

char *map_pool(int extent, size_t offset, size_t size) {
    long pages = kernel(SYS_mmap, NULL, size, READ_WRITE, MAP_PRIVATE, extent, offset);
    return pages < 0 ? NULL : (char *)pages;
}

char *map_blank(size_t size) {
    return map_zeros(size);
}

static void copy(void *context) {
    const struct comparison *pair = context;
    memcpy((void *)pair->other, pair->one, pair->size);
}

// At the same offset in a huge page, so that those survive the move.
char *map_copy(uintptr_t start, size_t size) {
    long wide = kernel(SYS_mmap, NULL, size + HUGE_PAGE, READ_WRITE, PRIVATE_ZEROS, -1);
    if (wide < 0)
        return NULL;
    size_t before = (start - wide) % HUGE_PAGE;
    char *pages = (char *)wide + before;
    kernel(SYS_munmap, wide, before);
    kernel(SYS_munmap, pages + size, HUGE_PAGE - before);
    if (wants_huge_pages())
        kernel(SYS_madvise, pages, size, MADV_HUGEPAGE);
    try_reading(copy, &(struct comparison){(void *)start, pages, .size = size});
    return pages;
}

static void compare(void *context) {
    struct comparison *pair = context;
    pair->is_equal = memcmp(pair->one, pair->other, pair->size) == 0;
}

bool is_equal(uintptr_t start, const char *pages, size_t size) {
    struct comparison pair = {(void *)start, pages, .size = size};
    return try_reading(compare, &pair) && pair.is_equal;
}

// By default a core file leaves out what was mapped from a file and not changed.
static void include_pool_in_cores(void) {
    static bool has_done;
    char filter[16];
    if (has_done ||
        !read_text(AT_FDCWD, "/proc/self/coredump_filter", filter + 2, sizeof filter - 2))
        return;
    has_done = true;
    filter[0] = '0';
    filter[1] = 'x';
    static const char digits[] = "0123456789abcdef";
    char *last = strchrnul(filter, '\n') - 1;
    *last = digits[((strchrnul(digits, *last) - digits) | DUMP_PRIVATE_FILES) % 16];
    long file = kernel(SYS_openat, AT_FDCWD, "/proc/self/coredump_filter", O_WRONLY);
    kernel(SYS_write, file, filter, strlen(filter));
    kernel(SYS_close, file);
}

// A mark too many is harmless, so marks are set before and taken away after.
bool replace_pages(uintptr_t start, char *pages, size_t size, bool are_pooled) {
    changes_allowed--;
    include_pool_in_cores();
    if (are_pooled && !set_marks(start, start + size, MERGED | READ_WRITE))
        return false;
    if (kernel(SYS_mremap, pages, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) < 0)
        return false;
    if (!are_pooled)
        set_marks(start, start + size, 0);
    return true;
}

bool clear_pages(uintptr_t start, size_t size) {
    changes_allowed -= has_merged_pages(start, start + size);
    return zero_merged_pages(start, start + size) &&
           kernel(SYS_madvise, start, size, MADV_DONTNEED) == 0;
}

static bool is_all_merged(uintptr_t huge_page) {
    struct run run = {.end = huge_page};
    return next_merged_run(&run, huge_page + HUGE_PAGE) && run.end - run.start == HUGE_PAGE;
}

void note_for_huge_pages(uintptr_t start, size_t size, size_t offset) {
    if ((start - offset) % HUGE_PAGE != 0)
        return;
    for (uintptr_t page = start & -HUGE_PAGE; page < start + size; page += HUGE_PAGE)
        if (huge_page_count < MOST_HUGE_PAGES && is_all_merged(page))
            huge_pages[huge_page_count++] = page;
}

void make_huge_pages(void) {
    for (int i = 0, end; i < huge_page_count; i = end) {
        for (end = i + 1; end < huge_page_count; end++)
            if (huge_pages[end] != huge_pages[end - 1] + HUGE_PAGE)
                break;
        kernel(SYS_madvise, huge_pages[i], (size_t)(end - i) * HUGE_PAGE, ADVICE_COLLAPSE);
    }
    huge_page_count = 0;
}
