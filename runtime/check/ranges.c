// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/ranges.h"

#include "runtime/job/common.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"

// Ranges that overlap are equal.
static int compare(const void *left, const void *right) {
    const struct range *a = left;
    const struct range *b = right;
    return (a->start >= b->end) - (b->start >= a->end);
}

struct range *first_overlap(void *const *set, struct range range) {
    struct range *first = NULL;
    for (struct range *found; range.start < range.end && (found = hls_find(&range, set, compare));
         range.end = found->start)
        first = found;
    return first;
}

bool covers_range(void *const *set, struct range range) {
    while (range.start < range.end) {
        const struct range *found = first_overlap(set, range_between(range.start, range.start + 1));
        if (!found)
            return false;
        range.start = found->end;
    }
    return true;
}

static void insert(void **set, struct range range) {
    if (range.start >= range.end)
        return;
    struct range *kept = hls_allocate_common(1, sizeof *kept);
    *kept = range;
    hls_insert_common(kept, set, compare);
}

void add_range(void **set, struct range range) {
    remove_range(set, range);
    insert(set, range);
}

void remove_range(void **set, struct range range) {
    for (struct range *found;
         range.start < range.end && (found = hls_find(&range, set, compare));) {
        tdelete(found, set, compare);
        insert(set, (struct range){found->start, range.start, found->owner});
        insert(set, (struct range){range.end, found->end, found->owner});
        free(found);
    }
}

void clear_ranges(void **set) {
    tdestroy(*set, free);
    *set = NULL;
}
