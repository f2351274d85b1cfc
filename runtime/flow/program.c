// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds functions, singles and calls by their symbols.
#include "runtime/flow/program.h"

#include "runtime/job/memory.h"

#include <stdlib.h>

static int compare_mentions(const void *left, const void *right) {
    const struct hls_mention *a = left, *b = right;
    return (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static bool is_definition(const struct hls_step *step) {
    return step->kind == HLS_STEP_FUNCTION || step->kind == HLS_STEP_ALIAS ||
           step->kind == HLS_STEP_SINGLE;
}

static bool is_call(const struct hls_step *step) {
    return step->kind == HLS_STEP_CALL;
}

static struct hls_mentions collect(const struct hls_file *const *files, size_t file_count,
                                   bool (*is_wanted)(const struct hls_step *)) {
    size_t count = 0, capacity = 1;
    struct hls_mention *mentions = hls_allocate(capacity, sizeof *mentions);
    for (size_t file = 0; file < file_count; file++) {
        struct hls_position at = {files[file]->places, NULL, files[file]->steps};
        for (; at.step < files[file]->steps + files[file]->step_count; at.step++) {
            if (at.step->kind == HLS_STEP_FUNCTION)
                at.function = at.step;
            if (!is_wanted(at.step))
                continue;
            if (count == capacity)
                mentions = hls_resize(mentions, capacity *= 2, sizeof *mentions);
            mentions[count++] = (struct hls_mention){at.places[at.step->place].symbol, at};
        }
    }
    qsort(mentions, count, sizeof *mentions, compare_mentions);
    return (struct hls_mentions){mentions, mentions + count};
}

struct hls_program *hls_new_program(const struct hls_file *const *files, size_t count) {
    struct hls_program *program = hls_allocate(1, sizeof *program);
    program->definitions = collect(files, count, is_definition);
    program->calls = collect(files, count, is_call);
    return program;
}

void hls_free_program(struct hls_program *program) {
    if (!program)
        return;
    free(program->definitions.begin);
    free(program->calls.begin);
    free(program);
}

struct hls_mentions hls_mentions_of(struct hls_mentions all, uint64_t symbol) {
    struct hls_mention *any = bsearch(&(struct hls_mention){.symbol = symbol}, all.begin,
                                      all.end - all.begin, sizeof *all.begin, compare_mentions);
    struct hls_mentions found = {any, any};
    while (any && found.begin > all.begin && found.begin[-1].symbol == symbol)
        found.begin--;
    while (any && found.end < all.end && found.end->symbol == symbol)
        found.end++;
    return found;
}
