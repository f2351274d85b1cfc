// SPDX-License-Identifier: GPL-3.0-or-later
// Whether a directive can stand before a statement, and one thread of every rank comes to it.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/port.h"

#include <stdlib.h>

static char *depends_on(const struct token *cause, const struct statement *statement) {
    return hls_format("%s depends on %s, so not all ranks may come to %s", place_of(cause),
                      cause->text, place_of(statement->first));
}

// A rank that waits in a send or a receive cannot come here, and its partner waits here for it.
static const struct token *unpaired_message(const struct statement *statement) {
    const struct statement *function = function_of((struct statement *)statement);
    const struct token *send = NULL, *receive = NULL;
    bool has_more = false;
    for (const struct token *token = function->first; token < function->end; token++) {
        send = token < statement->first && sends(token) ? token : send;
        receive = token < statement->first && receives(token) ? token : receive;
        has_more |= token >= statement->end && (sends(token) || receives(token));
    }
    return !has_more || (send && receive) ? NULL : send ?: receive;
}

static char *obstacle_around(struct statement *statement) {
    bool is_fortran = is_fortran_source(statement->source);
    if (!function_of(statement))
        return NULL;
    if (is_fortran && statement->first->is_parallel)
        return hls_format("%s is in a parallel region", place_of(statement->first));
    for (struct statement *outer = statement->parent; outer && outer->kind < FUNCTION;
         outer = outer->parent) {
        const struct token *first = outer->first, *varying = varying_token(outer);
        if (is_fortran ? outer->kind == LOOP && first->lead < first->start : first->is_parallel)
            return hls_format("%s is in a parallel region", place_of(statement->first));
        if (varying)
            return depends_on(varying, statement);
    }
    if (statement->parting)
        return depends_on(statement->parting, statement);
    const struct token *message = unpaired_message(statement);
    return message ? hls_format("%s may wait for a rank that has passed %s", place_of(message),
                                place_of(statement->first))
                   : NULL;
}

// The parameter that gets a function which is an argument, or NULL.
static const struct variable *parameter_for(struct token *argument) {
    int position;
    const struct token *call = call_around(argument, &position);
    const struct variable *callee = call ? callee_of(call) : NULL;
    if (callee && callee->function_count == 1)
        for (struct declaration *found = callee->functions[0]->declarations; found;
             found = found->next)
            if (found->position == position + 1)
                return found->variable;
    return NULL;
}

static char *obstacle_at_call(struct token *call, bool may_hand_on) {
    struct statement *statement = call->statement;
    if (is(call - 1, "& , ( = {") && is(call + 1, ", ) ; }")) {
        const struct variable *parameter = may_hand_on ? parameter_for(call) : NULL;
        if (!parameter)
            return hls_format("%s hands on %s, so its calls are not known", place_of(call),
                              call->text);
        for (size_t i = 0; i < parameter->mention_count; i++) {
            struct token *use = parameter->mentions[i];
            char *obstacle = use->statement->kind == FUNCTION ? NULL : obstacle_at_call(use, false);
            if (obstacle)
                return obstacle;
        }
    }
    if (statement->kind == LOOP || has_word(statement->first, call, "&& || ? .and. .or.")) {
        const struct token *varying = varying_token(statement);
        if (varying)
            return depends_on(varying, statement);
    }
    return obstacle_around(statement);
}

// A call that changed nothing in the run, as when a table is filled on first use, meets the
// directive all the same.
static char *obstacle_in_callers(const struct statement *function) {
    struct list functions = {0};
    char *obstacle = NULL;
    list_append(&functions, (void *)function);
    FOR_EACH (const struct statement, callee, functions) {
        FOR_EACH (struct token, call, *calls_of(callee)) {
            if (is_in_fatal_arm(call->statement))
                continue;
            obstacle = obstacle ?: obstacle_at_call(call, true);
            if (function_of(call->statement))
                list_add_once(&functions, function_of(call->statement));
        }
    }
    free(functions.items);
    return obstacle;
}

static bool has_room_for_directive(struct statement *statement) {
    const struct token *first = statement->first, *last = statement->end - 1;
    if (first->conditional != last->conditional)
        return false;
    const struct statement *function = function_of(statement), *parent = statement->parent,
                           *loop = enclosing(statement->parent, LOOP);
    if (!is_fortran_source(statement->source)) // The calls of an operator cannot be found.
        return (!function->name || function->name->kind == WORD) &&
               ((parent->kind != BRANCH && parent->kind != LOOP) ||
                first[-1].conditional == first->conditional);
    return first[-1].line < first->line && last[1].line > last->line && first->kind != NUMBER &&
           (parent->kind != BRANCH || has_word(parent->first, parent->first + 3, "select*")) &&
           !(loop && loop->end == statement->end) &&
           !(loop && has_word(loop->first, loop->first + 2, "where forall concurrent")) &&
           !(function->name && has_word(function->first, function->name, "pure elemental"));
}

char *obstacle_to_directive(const struct port *port, struct statement *statement) {
    if (!statement->source->name)
        return hls_format("%s is outside this folder; run the command in one above it",
                          place_of(statement->first));
    if (!has_room_for_directive(statement))
        return hls_format("no directive can stand at %s", place_of(statement->first));
    char *obstacle = obstacle_around(statement) ?: obstacle_in_callers(function_of(statement));
    FOR_EACH (const struct site, site, *sites_through(port, statement)) {
        size_t frame = site->depth;
        while (!holds(statement, site->frames[frame - 1]->first))
            frame--;
        for (; frame < site->depth && !obstacle; frame++)
            obstacle = obstacle_around(site->frames[frame]);
    }
    return obstacle;
}
