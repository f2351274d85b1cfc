// SPDX-License-Identifier: LGPL-3.0-or-later
// Matches the call stack of an allocation against those of the placement file.
//
// The file's stacks form a tree, with their innermost frames at the root, so the real stack is
// followed only as far as some line still agrees with it: for most calls, one frame. A line may
// leave out the system's frames, such as operator new's, and the callers that its frames were
// inlined into. So the search can be at several entries of the tree at once, like a regular
// expression's.
#include "arch-frames.h"
#include "runtime/job/tree.h"
#include "runtime/placement/rules.h"
#include "runtime/placement/sites.h"
#include "runtime/stacks/walk.h"

#include <string.h>

enum {
    MOST_ENTRIES = 32 // At once. Only recursion within the system's code comes near.
};

struct tree_entry {
    const struct tree_entry *parent;
    const struct hls_frame *frame;
    int depth;
    bool has_children;
    bool has_rule;
    struct hls_rule rule;
};

struct entry_set {
    int count;
    struct tree_entry *items[MOST_ENTRIES];
};

struct search {
    struct tree_entry *best;
    struct entry_set open;
};

static struct tree_entry root;
static void *entries;

static int compare_entries(const void *left, const void *right) {
    const struct tree_entry *a = left;
    const struct tree_entry *b = right;
    return HLS_COMPARE((uintptr_t)a->frame, (uintptr_t)b->frame)
               ?: HLS_COMPARE((uintptr_t)a->parent, (uintptr_t)b->parent);
}

static struct tree_entry *child_of(const struct tree_entry *parent, const struct hls_frame *frame) {
    struct tree_entry wanted;
    wanted.parent = parent;
    wanted.frame = frame;
    return hls_find(&wanted, &entries, compare_entries);
}

// FlexMalloc's stacks go on below `main`, where a rank's are not a process's.
static bool is_below_main(const struct hls_frame *frame) {
    static const char *const files[] = {"libc-start.c", "libc_start_call_main.h", "start.S",
                                        "libc.so.6"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (strcmp(frame->file, files[i]) == 0)
            return true;
    return false;
}

struct hls_rule *hls_rule_for_stack(const struct hls_line *line) {
    int count = line->frame_count;
    while (count > 1 && is_below_main(&line->frames[count - 1]))
        count--;
    struct tree_entry *entry = &root;
    for (int i = 0; i < count; i++) {
        const struct hls_frame *frame = hls_intern_frame(&line->frames[i]);
        struct tree_entry *child = child_of(entry, frame);
        if (!child) {
            child = hls_allocate(1, sizeof *child);
            *child = (struct tree_entry){entry, frame, .depth = i + 1};
            hls_insert(child, &entries, compare_entries);
        }
        entry->has_children = true;
        entry = child;
    }
    entry->has_rule = true;
    return &entry->rule;
}

// Opens the children for `frame` of the open entries from `first` up to `end`.
static void descend(struct search *search, int first, int end, const struct hls_frame *frame) {
    for (int i = first; frame && i < end; i++) {
        struct tree_entry *child = child_of(search->open.items[i], frame);
        if (!child)
            continue;
        if (child->has_rule && (!search->best || child->depth > search->best->depth))
            search->best = child;
        bool is_new = child->has_children && search->open.count < MOST_ENTRIES;
        for (int j = end; j < search->open.count; j++)
            is_new &= search->open.items[j] != child;
        if (is_new)
            search->open.items[search->open.count++] = child;
    }
}

// Returns whether a further frame could match. The entries that were open before this one close at
// its first line that is not optional.
static bool pass(struct search *search, const struct hls_site *site) {
    struct entry_set *open = &search->open;
    int before = open->count;
    int closed = 0;
    for (int i = 0; i < site->line_count; i++) {
        descend(search, closed, open->count, site->lines[i].frame);
        if (!site->lines[i].is_optional)
            closed = before;
    }
    descend(search, 0, before, site->by_offset);
    open->count -= closed;
    for (int i = 0; i < open->count; i++)
        open->items[i] = open->items[closed + i];
    return open->count > 0;
}

static void begin(struct search *search) {
    search->best = NULL;
    search->open.count = 1;
    search->open.items[0] = &root;
}

static bool pass_unwound(const struct hls_stack_frame *frame, void *search) {
    return pass(search, hls_site_at(frame->resumption));
}

static bool is_at_start(const struct search *search) {
    return !search->best && search->open.count == 1 && search->open.items[0] == &root;
}

// What a frame does to a search that is still at its start, it does to any such search.
static bool pass_and_judge(struct search *search, const void *address,
                           const struct hls_site *site) {
    bool was_at_start = is_at_start(search);
    bool goes_on = pass(search, site);
    if (was_at_start && !goes_on && !search->best)
        hls_give_verdict(address, 0);
    else if (was_at_start && is_at_start(search) && site->shape.size > 0 &&
             !site->shape.uses_frame_pointer)
        hls_give_verdict(address, site->shape.size);
    return goes_on;
}

// Returns false at a frame that it cannot step over.
static bool walk(struct search *search, struct hls_call call) {
    struct hls_cursor cursor = hls_cursor_above(call.frame);
    for (bool has_begun = false;;) {
        const struct hls_site *site = hls_site_at(cursor.return_address);
        has_begun |= cursor.return_address == call.caller;
        if (has_begun && !pass_and_judge(search, cursor.return_address, site))
            return true;
        if (site->shape.size == 0)
            return false;
        hls_step_up(&cursor, site->shape);
    }
}

struct hls_preference *hls_match_stack(struct hls_call call) {
    struct search search;
    begin(&search);
    if (!walk(&search, call)) {
        begin(&search);
        HLS_OWN_BLOCKS;
        hls_walk_stack(call.caller, pass_unwound, &search);
    }
    return search.best ? &search.best->rule.preference : NULL;
}
