// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the constructs and declarations of Fortran, one statement after the other.
#include "tools/hlsprof/patch/source.h"

#include <stdlib.h>
#include <string.h>

#define ARITHMETIC "integer real double doubleprecision complex logical character"
#define SPECIFICATIONS                                                                       \
    "use import implicit include public private protected external intrinsic namelist data " \
    "equivalence format procedure parameter intent optional value volatile contiguous"
#define CONSTRUCTS                                                                           \
    "do if select where forall associate block critical subroutine function program module " \
    "submodule"

static struct token *end_of(struct token *token) {
    while (token->kind != EDGE && !is(token, ";"))
        token++;
    return token;
}

static struct token *find(struct token *token, const char *words) {
    for (; token->kind != EDGE && !is(token, ";"); token = past(token))
        if (is(token, words))
            return token;
    return NULL;
}

// No word is reserved, so "if (i) = 1" assigns to an array.
static bool is_assignment(struct token *token) {
    for (token++; is(token, "( [ %") || is(token - 1, "%");)
        token = past(token);
    return is(token, "= =>");
}

static struct declaration *declaration_for(struct statement *scope, struct statement *statement,
                                           struct token *name) {
    for (struct declaration *known = scope->declarations; known; known = known->next) {
        if (strcmp(known->name->text, name->text) == 0) {
            known->statement = statement;
            return known;
        }
    }
    return declare(scope, statement, name);
}

static bool has_attribute(struct token *first, const char *words) {
    struct token *found = find(first, words), *colons = find(first, "::");
    return found && (found == first || found < colons);
}

static void read_declaration(struct statement *scope, struct statement *statement,
                             struct token *first) {
    struct token *token = find(first, "::");
    if (!token) {
        token = first + (is(first, "double") && first[1].kind == WORD);
        token = is(token + 1, "*") ? past(token + 2) - 1 : token;
        token = is(token + 1, "(") ? token[1].match : token;
    }
    for (; token; token = find(token + 1, ", /")) {
        struct token *name = token + 1;
        if (name->kind != WORD || (is(token, "/") && (is(name + 1, "/") || !is(first, "common"))))
            continue;
        struct declaration *found = declaration_for(scope, statement, name);
        struct token *value = is(name + 1, "(") ? past(name + 1) : name + 1;
        found->is_static |= has_attribute(first, "save common") || is(value, "= =>");
        found->is_common |= is(first, "common");
        found->is_constant |= has_attribute(first, "parameter");
        found->is_array |= has_attribute(first, "dimension") || is(name + 1, "(");
        found->is_pointer |= has_attribute(first, "allocatable pointer");
        found->is_arithmetic |= is(first, ARITHMETIC);
    }
}

static struct token *procedure_name(struct token *token) {
    if (is(token, "program"))
        return token + 1;
    struct token *word = find(token, "subroutine function");
    return word && word[1].kind == WORD && !find(token, "::") && !is(token, "end") ? word + 1
                                                                                   : NULL;
}

static void begin_procedure(struct statement *procedure, struct token *name) {
    procedure->kind = FUNCTION;
    procedure->name = name;
    int position = 0;
    for (struct token *token = name + 2; is(name + 1, "(") && token < name[1].match; token += 2)
        declare(procedure, procedure, token)->position = ++position;
}

static bool ends(const struct token *token, const char *constructs) {
    if (strncmp(token->text, "end", 3) != 0)
        return false;
    return is_among(token->text[3] ? token->text + 3 : token[1].text, constructs);
}

// Nothing in the definition of a type or an interface runs. Returns its last statement.
static struct token *skip_definition(struct token *token) {
    bool is_type = is(token, "type") && !is(token + 1, "( is");
    const char *kind = is_type ? "type" : is(token, "enum") ? "enum" : "interface";
    if (!is_type && !is(token, "interface abstract enum"))
        return NULL;
    for (int depth = 1; depth > 0 && token->kind != EDGE;) {
        token = end_of(token) + 1;
        depth += is(token, "interface abstract") * !is_type - ends(token, kind);
    }
    return token;
}

// Reads one statement that neither ends a construct nor begins an arm. Returns it if it is left
// open.
static struct statement *parse_statement(struct statement *parent, struct token *first,
                                         struct token *token) {
    struct statement *statement = begin_statement(parent, SIMPLE, first);
    statement->has_label = first->kind == NUMBER;
    statement->end = end_of(token) + 1;
    if (is_assignment(token))
        return NULL;
    struct token *name = procedure_name(token), *last = skip_definition(token);
    struct token *rest = is(token + 1, "(") ? past(token + 1) : token + 1;
    if (last) {
        statement->kind = DECLARATION;
        statement->end = end_of(last) + 1;
    } else if (name) {
        begin_procedure(statement, name);
        return statement;
    } else if (is(token, "module submodule do select* associate block blockdata critical")) {
        statement->kind = is(token, "do")         ? LOOP
                          : is(token, "select*")  ? BRANCH
                          : parent->kind == SCOPE ? SCOPE
                                                  : BLOCK;
        return statement;
    } else if (is(token, "if where forall")) {
        statement->kind = is(token, "if") ? BRANCH : LOOP;
        if (is(rest, "then") && is(rest + 1, ";"))
            return begin_statement(statement, BLOCK, statement->end);
        if (is(rest, ";"))
            return statement;
        parse_statement(statement, rest, rest);
    } else if (is(token, ARITHMETIC " dimension allocatable pointer target save common") ||
               (is(token, "type class") && is(token + 1, "("))) {
        statement->kind = DECLARATION;
        read_declaration(parent, statement, token);
    } else if (is(token, SPECIFICATIONS " contains")) {
        statement->kind = DECLARATION;
    } else if (is(token, "return exit cycle go goto entry") || token->kind == NUMBER) {
        statement->kind = JUMP;
    }
    return NULL;
}

static bool is_arm(const struct statement *statement) {
    return statement->kind == BLOCK && statement->parent->kind == BRANCH;
}

// Whether this is a loop such as "do 10 i = 1, n", and `label` its last statement's.
static bool ends_at_label(const struct statement *open, const struct token *label) {
    const struct token *word = open->first + (open->first->kind == NUMBER);
    return open->kind == LOOP && label->kind == NUMBER && is(word, "do") &&
           word[1].kind == NUMBER &&
           strtol(word[1].text, NULL, 10) == strtol(label->text, NULL, 10);
}

bool parse_fortran(struct statement *top) {
    struct statement *open = top;
    for (struct token *first = top->first, *end; first < top->end; first = end) {
        struct token *token = first + (first->kind == NUMBER);
        token += token->kind == WORD && is(token + 1, ":") ? 2 : 0;
        end = end_of(token) + 1;
        bool is_word = !is_assignment(token);
        if (is_word && is(token, "else elseif") && !is(token + 1, "where")) {
            if (open == top || !is_arm(open))
                return false;
            open->end = first;
            open = begin_statement(open->parent, BLOCK, end);
        } else if (is_word && ends(token, "; blockdata procedure " CONSTRUCTS)) {
            if (open == top)
                return false;
            if (ends(token, "if") && is_arm(open)) {
                open->end = first;
                open = open->parent;
            }
            open->end = end;
            open = open->parent;
        } else if (!is_word || !is(token, "case else elsewhere")) {
            // A main program needs no first statement.
            if (open == top && !procedure_name(token) &&
                !is(token, "module submodule block* include"))
                open = begin_statement(top, FUNCTION, first);
            struct statement *opened = parse_statement(open, first, token);
            end = opened ? end : open->last_child->end;
            open = opened ?: open;
        }
        for (; ends_at_label(open, first); open = open->parent)
            open->end = end;
    }
    if (top->source->is_fragment && open->parent == top) {
        open->end = top->end;
        open = top;
    }
    return open == top && (!top->last_child || top->last_child->end <= top->end);
}
