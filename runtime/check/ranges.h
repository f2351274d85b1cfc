// SPDX-License-Identifier: LGPL-3.0-or-later
// Sets of disjoint ranges of addresses, in the C library's search trees. An empty set is NULL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct range {
    char *start;
    char *end;
    int owner; // For the user of the set.
};

static inline struct range range_between(const char *start, const char *end) {
    return (struct range){(char *)start, (char *)end, 0};
}

static inline struct range range_of(const void *start, size_t size) {
    return range_between(start, (const char *)start + size);
}

// The lowest that overlaps `range`, or NULL. It may be widened, so long as it meets no other.
struct range *first_overlap(void *const *set, struct range range);

// Whether the set has every byte of `range`.
bool covers_range(void *const *set, struct range range);

// The new one replaces what it overlaps, and stays apart from its neighbours.
void add_range(void **set, struct range range);
void remove_range(void **set, struct range range);
void clear_ranges(void **set);
