// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/marks.h"

#include "runtime/job/common.h"
#include "runtime/job/memory.h"
#include "runtime/storage/block-map.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    WORD_BITS = 64,
    GRANULES = HLS_MAP_PAGE / HLS_GRANULE,
};

// Some of the blocks that begin in a page.
struct set {
    uint64_t words[GRANULES / WORD_BITS];
};

struct claim {
    const struct hls_copy *root;
    struct set blocks;
    struct claim *next;
};

// The note of a page. Most pages have the blocks of one variable, so the first claim is part of it.
struct marks {
    char *page;
    struct set kept;
    struct claim claims;
    struct marks *next;
};

HLS_COMMON static struct marks *all_marks;

static unsigned granule_of(const char *block) {
    return (uintptr_t)block % HLS_MAP_PAGE / HLS_GRANULE;
}

static bool has(const struct set *set, unsigned granule) {
    return set->words[granule / WORD_BITS] >> granule % WORD_BITS & 1;
}

static void put(struct set *set, unsigned granule, bool is_member) {
    if (has(set, granule) != is_member)
        set->words[granule / WORD_BITS] ^= 1ull << granule % WORD_BITS;
}

static struct marks *marks_of(const char *block) {
    return *hls_note_of_page(block);
}

static struct marks *make_marks(const char *block) {
    struct marks *marks = marks_of(block);
    if (marks)
        return marks;
    marks = hls_allocate_common(1, sizeof *marks);
    marks->page = (char *)block - (uintptr_t)block % HLS_MAP_PAGE;
    marks->next = all_marks;
    *hls_note_of_page(block) = all_marks = marks;
    return marks;
}

bool may_have_marks(const char *block) {
    return marks_of(block);
}

static struct claim *claim_on(const char *block) {
    struct marks *marks = marks_of(block);
    struct claim *claim = marks ? &marks->claims : NULL;
    while (claim && !has(&claim->blocks, granule_of(block)))
        claim = claim->next;
    return claim;
}

const struct hls_copy *root_of(const char *block) {
    const struct claim *claim = claim_on(block);
    return claim ? claim->root : NULL;
}

void set_root(const char *block, const struct hls_copy *root) {
    struct claim *claim = claim_on(block);
    if (claim)
        put(&claim->blocks, granule_of(block), false);
    if (!root)
        return;
    for (claim = &make_marks(block)->claims; claim->root && claim->root != root;
         claim = claim->next)
        claim->next = claim->next ?: hls_allocate_common(1, sizeof *claim);
    claim->root = root;
    put(&claim->blocks, granule_of(block), true);
}

void forget_roots(void) {
    for (struct marks *marks = all_marks; marks; marks = marks->next)
        for (struct claim *claim = &marks->claims; claim; claim = claim->next)
            *claim = (struct claim){.next = claim->next};
}

bool is_kept(const char *block) {
    const struct marks *marks = marks_of(block);
    return marks && has(&marks->kept, granule_of(block));
}

void keep(const char *block) {
    put(&make_marks(block)->kept, granule_of(block), true);
}

void sweep_kept(void (*release)(char *block)) {
    for (struct marks *marks = all_marks; marks; marks = marks->next) {
        for (unsigned granule = 0; granule < GRANULES; granule++) {
            char *block = marks->page + (size_t)granule * HLS_GRANULE;
            if (has(&marks->kept, granule) && !root_of(block)) {
                put(&marks->kept, granule, false);
                release(block);
            }
        }
    }
}
