// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/search.h"

#include "runtime/check/marks.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/registry/shared.h"
#include "runtime/storage/block-map.h"

#include <stdlib.h>
#include <sys/param.h>

// Ranks may be writing what is searched.
#define RACY __attribute__((no_sanitize("thread")))

enum {
    WORK_PER_POINTER = 32,
    // Going deeper after so many words keeps the stack short for a long array of pointers.
    WORDS_AT_ONCE = 512,
    MOST_NEAR_SPANS = 32,
};

// The words of a variable or block, of which those before `next` have been searched.
struct span {
    const char *const *words;
    size_t count;
    size_t next;
};

// With the checks off, only a rank that keeps its own copies searches, and it makes some
// unreadable.
static struct span span_of(const char *start, size_t size) {
    start += hls_checks == HLS_CHECKS_OFF ? hls_segment.to_open_view : 0;
    return (struct span){(const char *const *)start, .count = size / sizeof(char *)};
}

// Small blocks lie back to back, so the end of one is the start of the next. The containers of C++
// keep such an end after two other pointers to the block, or twice after one.
RACY static bool is_end_of_container(struct span span, size_t i) {
    const char *end = span.words[i];
    struct hls_mapped_block before;
    if (i == 0 || !hls_is_shared(span.words[i - 1]) || !hls_block_holding(end - 1, &before))
        return false;
    if (span.words[i - 1] == before.start && i + 1 < span.count && span.words[i + 1] == end)
        return true;
    return i >= 2 && span.words[i - 2] >= before.start && span.words[i - 2] < end &&
           span.words[i - 1] >= before.start && span.words[i - 1] <= end;
}

// Goes on to the next word before `stop` that points to a block, and returns false if none does.
RACY static bool next_block(struct span *span, size_t stop, struct hls_mapped_block *block) {
    const struct hls_range shared = hls_shared_range;
    for (size_t i = span->next; i < stop; i++) {
        const char *word = span->words[i];
        if ((uintptr_t)word - shared.start < shared.size && hls_block_holding(word, block) &&
            !(word == block->start && is_end_of_container(*span, i))) {
            span->next = i + 1;
            return true;
        }
    }
    span->next = stop;
    return false;
}

size_t claim_blocks(const struct hls_copy *root) {
    static struct span *stack;
    static size_t capacity;
    size_t depth = 0;
    size_t work = 0;
    for (struct span span = span_of(root->start, root->size);; span = stack[--depth]) {
        if (depth + WORDS_AT_ONCE >= capacity) {
            capacity = 2 * (depth + WORDS_AT_ONCE);
            stack = hls_resize(stack, capacity, sizeof *stack);
        }
        size_t stop = MIN(span.count, span.next + WORDS_AT_ONCE);
        work += stop - span.next;
        if (stop < span.count)
            stack[depth++] = (struct span){span.words, span.count, stop};
        for (struct hls_mapped_block block; next_block(&span, stop, &block);) {
            work += WORK_PER_POINTER;
            if (root_of(block.start))
                continue;
            set_root(block.start, root);
            stack[depth++] = span_of(block.start, block.size);
        }
        if (depth == 0)
            return work;
    }
}

bool leads_to(const struct hls_copy *root, const char *block, size_t work) {
    struct span queue[MOST_NEAR_SPANS] = {span_of(root->start, root->size)};
    for (size_t first = 0, count = 1; first < count && work > 0; first++) {
        struct span *span = &queue[first];
        size_t stop = MIN(span->count, work / 2);
        work -= stop;
        for (struct hls_mapped_block found; work > 0 && next_block(span, stop, &found);) {
            if (found.start == block)
                return true;
            work -= MIN(work, WORK_PER_POINTER);
            if (count < MOST_NEAR_SPANS)
                queue[count++] = span_of(found.start, found.size);
        }
    }
    return false;
}
