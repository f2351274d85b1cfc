// SPDX-License-Identifier: GPL-3.0-or-later
// A single moves a sequence of random numbers on one rank only, so nothing else may draw from it.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/port.h"

#include <stdlib.h>

static const struct {
    const char *draws, *seeds;
} sequences[] = {
    {"rand random irand", "srand srandom"},
    {"drand48 lrand48 mrand48", "srand48 seed48"},
    {"random_number", "random_seed"},
};

static bool calls(const struct token *word, const char *functions) {
    struct list names = named_by_macro(word, false);
    bool is_found = is(word, functions) && is(word + 1, "(");
    FOR_EACH (const struct variable, name, names)
        is_found |= is_among(name->name, functions);
    free(names.items);
    return is_found;
}

unsigned sequences_moved_by(const struct token *word) {
    unsigned moved = 0;
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        if (calls(word, sequences[i].draws) || calls(word, sequences[i].seeds))
            moved |= 1U << i;
    return moved;
}

static bool only_declares(const struct token *name) {
    struct statement *statement = name->statement;
    if (is_fortran_source(statement->source))
        return statement->kind == DECLARATION || statement->kind >= FUNCTION;
    return statement->kind == FUNCTION || (!function_of(statement) && is(name + 1, "("));
}

// The place from which the program can come to this token past the region, or NULL.
static const struct token *way_past(const struct region *region, const struct token *token,
                                    struct list *visited) {
    struct statement *function = function_of(token->statement);
    if (holds(region->statement, token) || list_has(visited, function))
        return NULL;
    if (!list_has(&region->reached, function))
        return token;
    list_append(visited, function);
    const struct variable *callee = function->name ? callee_of(function->name) : NULL;
    const struct token *way = NULL;
    for (size_t i = 0; callee && i < callee->mention_count && !way; i++)
        if (!only_declares(callee->mentions[i]))
            way = way_past(region, callee->mentions[i], visited);
    return way;
}

const struct token *draw_elsewhere(const struct program *program, const struct region *region,
                                   unsigned moved) {
    struct list visited = {0};
    const struct token *way = NULL;
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        for (size_t k = 0; (moved >> i & 1) && k < program->source_count; k++) {
            const struct statement *top = program->sources[k]->top;
            for (const struct token *word = top ? top->first : NULL; top && word < top->end; word++)
                if (!way && calls(word, sequences[i].draws))
                    way = way_past(region, word, &visited);
        }
    free(visited.items);
    return way;
}
