// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/patch/program.h"

#include "runtime/job/tree.h"
#include "tools/hlsprof/advise/grow.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void *variables;
static const struct statement fields; // Stands for the scope of those of all structures.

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
        if (is_c && scope->kind == SCOPE && scope->parent) {
            struct variable *field = variable_for(found->name->text, &fields);
            *APPEND(field->declarations, field->declaration_count) = found;
        }
        if (has_only_fields && !found->is_static)
            continue;
        // A COMMON block's members are taken to have the same names everywhere.
        const struct statement *owner =
            scope->kind == SCOPE || found->is_extern || found->is_common ? NULL : scope;
        if (is_c && scope == source->top && found->is_static)
            owner =
                is_among(strrchr(source->path, '.') ?: "", ".h .hh .hpp .hxx .H") ? NULL : scope;
        struct variable *variable = found->variable = variable_for(found->name->text, owner);
        *APPEND(variable->declarations, variable->declaration_count) = found;
    }
    if (is_c && scope->kind == SCOPE && !has_only_fields && is(scope->first, "struct class"))
        variable_for(scope->first[1].text, NULL)->class = scope;
    if (scope->name) {
        struct variable *callee = variable_for(scope->name->text, NULL);
        *APPEND(callee->functions, callee->function_count) = scope;
    }
    for (struct statement *child = scope->children; child; child = child->next)
        add_declarations(child);
}

static void add_synonym(const struct token *synonym, const struct token *name) {
    struct variable *specific = name->kind == WORD ? find_variable(name->text, NULL) : NULL;
    struct variable *generic = variable_for(synonym->text, NULL);
    if (specific && declaration_of(specific) && !declaration_of(generic) &&
        is(name->statement->first, "use"))
        generic->renamed = specific;
    for (size_t i = 0; specific && specific != generic && i < specific->function_count; i++)
        *APPEND(generic->functions, generic->function_count) = specific->functions[i];
}

// Fortran's generic interfaces, type-bound procedures and renames give other names.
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
        return is(word, "void this") || is(word - 1, ". struct union enum") ||
               (is(word - 1, "->") && !is(word - 2, "this"));
    return is(word - 1, "%") ||
           (is(word - 1, "( ,") && is(word + 1, "=") && word->statement->kind != DECLARATION);
}

// So that "open (10, ...)" can pass on what its file depends on.
static bool is_unit(const struct token *number) {
    return number->kind == NUMBER && is_fortran_source(number->statement->source) &&
           (is(number - 1, "(") ? is(number - 2, "open read")
                                : is(number - 1, "=") && is(number - 2, "unit"));
}

static void link_word(struct token *word) {
    if (is_unit(word))
        word->variable = variable_for(word->text, NULL);
    if (word->kind != WORD || is_member_or_tag(word))
        return;
    struct variable *variable = variable_named(word->text, word);
    // In Fortran, what nobody declares is a local of implicit type.
    if (!variable)
        variable = variable_for(word->text, is_fortran_source(word->statement->source)
                                                ? function_of(word->statement)
                                                : NULL);
    word->variable = variable = variable->renamed ?: variable;
    *APPEND(variable->mentions, variable->mention_count) = word;
}

static bool only_declares(const struct token *name) {
    struct statement *statement = name->statement;
    const struct statement *function = function_of(statement);
    if (!is_fortran_source(statement->source))
        return statement->kind == FUNCTION ? name <= statement->name
                                           : !function && is(name + 1, "(");
    return statement->kind == DECLARATION || statement->kind >= FUNCTION ||
           (function && function->name && is(function->name, name->text) && !is(name + 1, "("));
}

static void link_call(struct token *word) {
    struct variable *callee = callee_of(word);
    if (!callee || only_declares(word))
        return;
    list_append(&callee->calls, word);
    struct list hidden = named_by_macro(word, false);
    FOR_EACH (struct variable, variable, hidden)
        if (variable->function_count > 0)
            list_append(&variable->calls, word);
    free(hidden.items);
    hidden = named_by_macro(word, true);
    FOR_EACH (struct variable, variable, hidden)
        list_append(&variable->assigners, word);
    free(hidden.items);
}

void visit_tokens(const struct program *program, void (*visit)(struct token *token)) {
    for (size_t i = 0; i < program->source_count; i++) {
        const struct statement *top = program->sources[i]->top;
        for (struct token *token = top ? top->first : NULL; top && token < top->end; token++)
            visit(token);
    }
}

// Any of its definitions may hold.
static void add_macro(const struct macro *macro) {
    struct variable *variable = variable_for(macro->name, NULL);
    const char *body = *macro->body == '(' ? strchrnul(macro->body, ')') : macro->body;
    if (!variable->macro)
        variable->macro = macro->body;
    else if (!strstr(variable->macro, body))
        variable->macro = hls_format("%s\n%s", variable->macro, body + (*body == ')'));
}

// Of the functions, only those that it may define: in C, in a line that is not indented.
static void note_unread_names(const struct source *source) {
    bool is_indented = false;
    for (const struct token *word = source->tokens + 1; word->kind != EDGE; word++) {
        if (word->line != word[-1].line)
            is_indented = word->start > 0 && source->text[word->start - 1] != '\n';
        bool is_call =
            is(word + 1, "(") &&
            (is_fortran_source(source) ? !is(word - 1, "subroutine function :: ,") : is_indented);
        if (word->kind == WORD && !is_call)
            variable_for(word->text, NULL)->unread_source = source;
    }
}

void link_program(const struct program *program) {
    for (size_t i = 0; i < program->source_count; i++) {
        const struct source *source = program->sources[i];
        if (source->top)
            add_declarations(source->top);
        else
            note_unread_names(source);
        for (size_t k = 0; k < source->macro_count; k++)
            add_macro(&source->macros[k]);
    }
    visit_tokens(program, add_synonyms);
    visit_tokens(program, link_word);
    visit_tokens(program, link_call);
    find_aliases(program);
}

struct variable *callee_of(const struct token *word) {
    const struct variable *variable = word->variable;
    bool is_data = variable && variable->scope && declaration_of(variable) &&
                   (!is(word + 1, "(") || declaration_of(variable)->is_array ||
                    is_lambda(declaration_of(variable)));
    struct variable *callee = word->kind == WORD && !is_data && !is(word + 1, "::")
                                  ? find_variable(word->text, NULL)
                                  : NULL;
    return callee && (callee->function_count > 0 || callee->macro) ? callee : NULL;
}

struct variable *member_of(const struct token *word) {
    struct variable *member =
        word->kind == WORD && word->statement->source->language == CXX && is(word - 1, ". ->")
            ? find_variable(word->text, NULL)
            : NULL;
    return member && declaration_of(member) ? member : NULL;
}

struct variable *field_of(const struct token *word) {
    bool is_fortran = word->kind == WORD && is_fortran_source(word->statement->source);
    return word->kind == WORD && is(word - 1, is_fortran ? "%" : ". ->")
               ? variable_for(word->text, &fields)
               : NULL;
}

int levels_of_field(const char *name) {
    const struct variable *field = find_variable(name, &fields);
    int most = field && field->declaration_count > 0 ? 0 : INT_MAX;
    for (size_t i = 0; field && i < field->declaration_count; i++) {
        const struct declaration *found = field->declarations[i];
        most = MAX(most, found->is_arithmetic ? found->levels : INT_MAX);
    }
    return most;
}

const struct list *calls_of(const struct statement *function) {
    static const struct list none;
    const struct variable *name = function->name ? callee_of(function->name) : NULL;
    return name ? &name->calls : &none;
}

bool is_recursive(const struct statement *function) {
    struct list callers = {0};
    bool is_found = false;
    list_append(&callers, (void *)function);
    FOR_EACH (const struct statement, caller, callers) {
        FOR_EACH (const struct token, call, *calls_of(caller)) {
            struct statement *outer = function_of(call->statement);
            is_found |= outer == function;
            if (outer)
                list_add_once(&callers, outer);
        }
    }
    free(callers.items);
    return is_found;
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
