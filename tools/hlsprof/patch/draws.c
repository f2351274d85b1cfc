// SPDX-License-Identifier: GPL-3.0-or-later
// A single moves a sequence of random numbers on one rank only, so nothing else may draw from it.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/program.h"

#include <stdlib.h>

static struct {
    const char *draws, *seeds;
    bool is_varying;
} sequences[] = {
    {"rand random irand", .seeds = "srand srandom"},
    {"drand48 lrand48 mrand48", .seeds = "srand48 seed48"},
    {"random_number", .seeds = "random_seed"},
};

static bool calls(const struct token *word, const char *functions) {
    return (is(word, functions) && is(word + 1, "(")) || macro_has(word, functions);
}

unsigned sequences_moved_by(const struct token *word) {
    unsigned moved = 0;
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        if (calls(word, sequences[i].draws) || calls(word, sequences[i].seeds))
            moved |= 1U << i;
    return moved;
}

bool vary_sequence(const struct token *word, bool by_arrival) {
    bool is_new = false;
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        if (!sequences[i].is_varying &&
            (calls(word, sequences[i].seeds) || (by_arrival && calls(word, sequences[i].draws))))
            is_new = sequences[i].is_varying = true;
    return is_new;
}

enum variation variation_of_draw(const struct token *word) {
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        if (sequences[i].is_varying && calls(word, sequences[i].draws))
            return VARYING;
    return UNIFORM;
}

// The place from which the program can come to this token past the region, or NULL.
static const struct token *way_past(const struct statement *region, const struct list *reached,
                                    const struct token *token, struct list *visited) {
    struct statement *function = function_of(token->statement);
    if (holds(region, token) || list_has(visited, function))
        return NULL;
    if (!list_has(reached, function))
        return token;
    list_append(visited, function);
    const struct token *way = NULL;
    FOR_EACH (const struct token, call, *calls_of(function))
        way = way ?: way_past(region, reached, call, visited);
    return way;
}

const struct token *draw_elsewhere(const struct program *program, const struct statement *region,
                                   const struct list *reached, unsigned moved) {
    struct list visited = {0};
    const struct token *way = NULL;
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        for (size_t k = 0; (moved >> i & 1) && k < program->source_count; k++) {
            const struct statement *top = program->sources[k]->top;
            for (const struct token *word = top ? top->first : NULL; top && word < top->end; word++)
                if (!way && calls(word, sequences[i].draws))
                    way = way_past(region, reached, word, &visited);
        }
    free(visited.items);
    return way;
}
