// SPDX-License-Identifier: GPL-3.0-or-later
// Whether a directive can stand before a statement, and one thread of every rank comes to it.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/port.h"

static char *obstacle_around(struct statement *statement) {
    bool is_fortran = is_fortran_source(statement->source);
    struct statement *outer = statement->parent;
    if (is_fortran && statement->first->is_parallel)
        return hls_format("%s is in a parallel region", place_of(statement->first));
    for (; outer && outer->kind < FUNCTION; outer = outer->parent) {
        const struct token *first = outer->first, *varying = varying_token(outer);
        if (is_fortran ? outer->kind == LOOP && first->lead < first->start : first->is_parallel)
            return hls_format("%s is in a parallel region", place_of(statement->first));
        if (varying)
            return hls_format("%s depends on %s, so not all ranks may come to %s",
                              place_of(varying), varying->text, place_of(statement->first));
    }
    return NULL;
}

static bool has_room_for_directive(struct statement *statement) {
    const struct token *first = statement->first, *last = statement->end - 1;
    if (first->conditional != last->conditional)
        return false;
    if (!is_fortran_source(statement->source))
        return true;
    const struct statement *function = function_of(statement),
                           *loop = enclosing(statement->parent, LOOP);
    return first[-1].line < first->line && last[1].line > last->line && first->kind != NUMBER &&
           statement->parent->kind != BRANCH && !(loop && loop->end == statement->end) &&
           !(loop && has_word(loop->first, loop->first + 2, "where forall concurrent")) &&
           !(function->name && has_word(function->first, function->name, "pure elemental"));
}

char *obstacle_to_directive(const struct port *port, struct statement *statement) {
    if (!statement->source->name)
        return hls_format("%s is outside this folder; run the command in one above it",
                          place_of(statement->first));
    if (!has_room_for_directive(statement))
        return hls_format("no directive can stand at %s", place_of(statement->first));
    char *obstacle = obstacle_around(statement);
    FOR_EACH (const struct site, site, *sites_through(port, statement)) {
        size_t frame = site->depth;
        while (!holds(statement, site->frames[frame - 1]->first))
            frame--;
        for (; frame < site->depth && !obstacle; frame++)
            obstacle = obstacle_around(site->frames[frame]);
    }
    return obstacle;
}
