// SPDX-License-Identifier: GPL-3.0-or-later
// Whether the value that a statement leaves in a local may be read. In doubt, it may.
#include "tools/hlsprof/patch/program.h"

// Up to where the value that is assigned here is the only one that can be read.
static struct token *reach_of(struct token *mention, int conditional) {
    struct statement *statement = mention->statement;
    bool is_counter = statement->kind == LOOP && !has_word(statement->first, mention, "; while");
    if (has_word(statement->first, mention, "&& || ? read") ||
        (statement->kind == LOOP && !is_counter))
        return mention + 1;
    if (is_counter || statement->kind == BRANCH || statement->parent->kind == BRANCH ||
        mention->conditional != conditional)
        return statement->end;
    struct statement *last = statement;
    while (last->next && last->next->kind != FUNCTION && !last->next->has_label)
        last = last->next;
    return last->end;
}

static bool is_read_between(const struct variable *local, struct token *token, struct token *end,
                            int conditional) {
    for (; token < end; token++) {
        if (token->variable != local) {
            if (macro_names(token, local))
                return true;
            continue;
        }
        if (use_of(token) != OVERWRITE)
            return true;
        for (struct token *next = token + 1; next < end && !is(next, ";"); next++)
            if (next->variable == local)
                return true;
        token = reach_of(token, conditional) - 1;
    }
    return false;
}

bool is_result(const struct variable *local) {
    const struct statement *function = owner_of(local);
    if (!function || !function->name || !is_fortran_source(function->source))
        return false;
    const struct token *clause = past(function->name + 1);
    return is(function->name, local->name) || (is(clause, "result") && clause[2].variable == local);
}

static bool is_seen_elsewhere(const struct variable *local, const struct statement *function) {
    const struct declaration *declaration = declaration_of(local);
    for (size_t i = 0; i < local->mention_count; i++)
        if (function_of(local->mentions[i]->statement) != function ||
            (is_fortran_source(function->source) &&
             is(local->mentions[i]->statement->first, "data")))
            return true;
    for (const struct statement *child = function->children; child; child = child->next)
        if (is(child->first, "save") && is(child->first + 1, ";"))
            return true;
    return is_result(local) || has_lasting_alias(local) ||
           (declaration && (declaration->is_static || is_reference(declaration)));
}

bool is_read_after(const struct variable *local, struct statement *statement) {
    struct statement *function = function_of(statement);
    int conditional = statement->first->conditional;
    if (owner_of(local) != function || is_seen_elsewhere(local, function))
        return true;
    for (struct statement *loop = statement; (loop = enclosing(loop->parent, LOOP));)
        if (is_read_between(local, loop->first, statement->first, conditional))
            return true;
    if (has_word(statement->end, function->end, "goto go"))
        for (struct token *token = function->first; token < statement->first; token++)
            if (token->statement->has_label && token->statement->first == token &&
                is_read_between(local, token, statement->first, conditional))
                return true;
    return is_read_between(local, statement->end, function->end, conditional);
}
