// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/patch/program.h"

#include "runtime/job/tree.h"
#include "tools/hlsprof/advise/grow.h"

#include <stdint.h>
#include <string.h>

static void *variables;

static int compare_variables(const void *left, const void *right) {
    const struct variable *a = left, *b = right;
    return HLS_COMPARE((uintptr_t)a->scope, (uintptr_t)b->scope) ?: strcmp(a->name, b->name);
}

static struct variable *find_variable(const char *name, const struct statement *scope) {
    return hls_find(&(struct variable){.name = name, .scope = scope}, &variables,
                    compare_variables);
}

struct variable *variable_for(const char *name, const struct statement *scope) {
    struct variable *variable = find_variable(name, scope);
    if (variable)
        return variable;
    variable = hls_allocate(1, sizeof *variable);
    *variable = (struct variable){.name = name, .scope = scope};
    return hls_insert(variable, &variables, compare_variables);
}

static bool has_methods(const struct statement *class) {
    for (const struct token *token = class->first; token < class->end; token++)
        if (token->kind == WORD && is(token + 1, "(") && !is(token + 2, "*"))
            return true;
    return false;
}

static void add_declarations(struct statement *scope) {
    const struct source *source = scope->source;
    bool is_c = !is_fortran_source(source);
    // The fields of a plain structure cannot be taken for variables.
    bool has_only_fields = is_c && is(scope->first, "struct union typedef static") &&
                           scope->kind == SCOPE && scope->parent && !has_methods(scope);
    for (struct declaration *found = scope->declarations; found; found = found->next) {
        if (has_only_fields && !found->is_static)
            continue;
        const struct statement *owner = scope->kind == SCOPE || found->is_extern ? NULL : scope;
        if (is_c && scope == source->top && found->is_static)
            owner =
                is_among(strrchr(source->path, '.') ?: "", ".h .hh .hpp .hxx .H") ? NULL : scope;
        struct variable *variable = found->variable = variable_for(found->name->text, owner);
        *APPEND(variable->declarations, variable->declaration_count) = found;
    }
    if (scope->name) {
        struct variable *callee = variable_for(scope->name->text, NULL);
        *APPEND(callee->functions, callee->function_count) = scope;
    }
    for (struct statement *child = scope->children; child; child = child->next)
        add_declarations(child);
}

static void add_synonym(const struct token *synonym, const struct token *name) {
    const struct variable *specific = name->kind == WORD ? find_variable(name->text, NULL) : NULL;
    struct variable *generic = variable_for(synonym->text, NULL);
    for (size_t i = 0; specific && specific != generic && i < specific->function_count; i++)
        *APPEND(generic->functions, generic->function_count) = specific->functions[i];
}

// Fortran's generic interfaces, type-bound procedures and renames give procedures other names.
static void add_synonyms(struct token *token) {
    const struct statement *statement = token->statement;
    if (statement->kind != DECLARATION || !is_fortran_source(statement->source))
        return;
    if (is(statement->first, "interface") && statement->first[1].kind == WORD)
        add_synonym(statement->first + 1, token);
    else if (is(token - 1, "=>"))
        add_synonym(token - 2, token);
}

struct variable *variable_named(const char *name, const struct token *place) {
    bool is_fortran = is_fortran_source(place->statement->source);
    for (const struct statement *scope = place->statement; scope; scope = scope->parent) {
        struct variable *variable = scope->declarations ? find_variable(name, scope) : NULL;
        if (variable &&
            (is_fortran || scope->kind == SCOPE || declaration_of(variable)->name <= place))
            return variable;
    }
    return find_variable(name, NULL);
}

static bool is_member_or_tag(const struct token *word) {
    if (!is_fortran_source(word->statement->source))
        return is(word - 1, ". struct union enum") || (is(word - 1, "->") && !is(word - 2, "this"));
    return is(word - 1, "%") ||
           (is(word - 1, "( ,") && is(word + 1, "=") && word->statement->kind != DECLARATION);
}

static void link_word(struct token *word) {
    if (word->kind != WORD || is_member_or_tag(word))
        return;
    struct variable *variable = variable_named(word->text, word);
    // In Fortran, what nobody declares is a local of implicit type.
    if (!variable)
        variable = variable_for(word->text, is_fortran_source(word->statement->source)
                                                ? function_of(word->statement)
                                                : NULL);
    word->variable = variable;
    *APPEND(variable->mentions, variable->mention_count) = word;
}

void visit_tokens(const struct program *program, void (*visit)(struct token *token)) {
    for (size_t i = 0; i < program->source_count; i++) {
        const struct statement *top = program->sources[i]->top;
        for (struct token *token = top ? top->first : NULL; top && token < top->end; token++)
            visit(token);
    }
}

void link_program(const struct program *program) {
    for (size_t i = 0; i < program->source_count; i++) {
        const struct source *source = program->sources[i];
        if (source->top)
            add_declarations(source->top);
        for (size_t k = 0; k < source->macro_count; k++)
            variable_for(source->macros[k].name, NULL)->macro = source->macros[k].body;
    }
    visit_tokens(program, add_synonyms);
    visit_tokens(program, link_word);
}

struct variable *callee_of(const struct token *word) {
    const struct variable *variable = word->variable;
    bool is_data = variable && variable->scope && declaration_of(variable) &&
                   (!is(word + 1, "(") || declaration_of(variable)->is_array);
    struct variable *callee = word->kind == WORD && !is_data && !is(word + 1, "::")
                                  ? find_variable(word->text, NULL)
                                  : NULL;
    return callee && (callee->function_count > 0 || callee->macro) ? callee : NULL;
}

struct statement *owner_of(const struct variable *variable) {
    return function_of((struct statement *)variable->scope);
}

struct token *mention_in(const struct statement *statement, const struct variable *variable) {
    for (struct token *token = statement->first; token < statement->end; token++)
        if (token->variable == variable)
            return token;
    return NULL;
}
