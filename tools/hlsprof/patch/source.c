// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/patch/source.h"

#include "tools/hlsprof/advise/grow.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_among(const char *text, const char *words) {
    for (const char *word = words; *text && (word = strchr(word, *text)); word++) {
        if (word > words && word[-1] != ' ')
            continue;
        size_t width = strcspn(word, " ");
        bool is_prefix = width > 2 && word[width - 1] == '*' && isalpha((unsigned char)*word);
        if (strncmp(text, word, width - is_prefix) == 0 && (is_prefix || !text[width]))
            return true;
    }
    return false;
}

bool has_word(const struct token *first, const struct token *end, const char *words) {
    while (first < end && !is(first, words))
        first++;
    return first < end;
}

struct token *add_token(struct source *source, enum token_kind kind, size_t start, size_t end,
                        int line) {
    char *text = hls_format("%.*s", (int)(end - start), source->text + start);
    for (char *next = text; is_fortran_source(source) && *next; next++)
        *next = (char)tolower((unsigned char)*next);
    struct token *token = APPEND(source->tokens, source->token_count);
    *token = (struct token){kind, text, start, end, .lead = start, .line = line};
    return token;
}

struct statement *begin_statement(struct statement *parent, enum statement_kind kind,
                                  struct token *first) {
    struct statement *statement = hls_allocate(1, sizeof *statement);
    *statement = (struct statement){kind, parent->source, first, first + 1, .parent = parent};
    *(parent->last_child ? &parent->last_child->next : &parent->children) = statement;
    return parent->last_child = statement;
}

struct declaration *declare(struct statement *scope, struct statement *statement,
                            struct token *name) {
    struct declaration *declaration = hls_allocate(1, sizeof *declaration);
    *declaration = (struct declaration){name, statement, .next = scope->declarations};
    return scope->declarations = declaration;
}

static void note_macro(struct source *source, const char *name, const char *end) {
    name += strspn(name, " \t");
    char *text = hls_format("%.*s", (int)(end - name), name), *body = text;
    for (char *next = text; is_fortran_source(source) && *next; next++)
        *next = (char)tolower((unsigned char)*next);
    while (isalnum((unsigned char)*body) || *body == '_')
        body++;
    *APPEND(source->macros, source->macro_count) =
        (struct macro){hls_format("%.*s", (int)(body - text), text), body};
}

void note_directive(struct source *source, const char *text, const char *end) {
    bool is_for_preprocessor = *text == '#';
    text += strspn(text, "# \t");
    if (is_for_preprocessor && strncmp(text, "define", 6) == 0)
        note_macro(source, text + 6, end);
    if (strncasecmp(text, "include", 7) != 0)
        return;
    text += 7 + strspn(text + 7, " \t");
    if (*text == '"' || *text == '\'')
        *APPEND(source->includes, source->include_count) =
            hls_format("%.*s", (int)strcspn(text + 1, "\"'\n"), text + 1);
}

int follow_directive(struct conditionals *conditionals, const char *text) {
    const int deepest = sizeof conditionals->branches / sizeof *conditionals->branches - 1;
    text += strspn(text, "# \t");
    bool opens = strncmp(text, "if", 2) == 0;
    conditionals->depth += opens - (strncmp(text, "endif", 5) == 0 && conditionals->depth > 0);
    int *branch =
        &conditionals->branches[conditionals->depth < deepest ? conditionals->depth : deepest];
    if (opens || strncmp(text, "el", 2) == 0)
        *branch = ++conditionals->count;
    return *branch;
}

static bool match_brackets(struct source *source) {
    struct token *open = NULL; // Until a bracket closes, its `match` is the one around it.
    for (struct token *token = source->tokens + 1; token->kind != EDGE; token++) {
        if (is(token, "( [ {")) {
            token->match = open;
            open = token;
        } else if (is(token, ") ] }")) {
            if (!open || strchr("()[]{}", *open->text)[1] != *token->text)
                return false;
            token->match = open;
            open = open->match;
            token->match->match = token;
        }
    }
    return !open;
}

static void claim_tokens(struct statement *statement) {
    for (struct token *token = statement->first; token < statement->end; token++)
        token->statement = statement;
    for (struct statement *child = statement->children; child; child = child->next)
        claim_tokens(child);
}

static void parse(struct source *source) {
    add_token(source, EDGE, 0, 0, 0);
    (is_fortran_source(source) ? split_fortran : split_c)(source);
    size_t count = source->token_count;
    for (int i = 0; i < 4; i++) // So that looking ahead needs no check.
        add_token(source, EDGE, source->size, source->size, 0);
    source->token_count = count;
    struct statement *top = hls_allocate(1, sizeof *top);
    *top = (struct statement){SCOPE, source, source->tokens + 1, .end = source->tokens + count};
    if (!match_brackets(source) || !(is_fortran_source(source) ? parse_fortran : parse_c)(top)) {
        free(top);
        return;
    }
    claim_tokens(top);
    source->tokens[0].statement = source->tokens[count].statement = source->top = top;
}

static enum language language_of(const char *path) {
    const char *ending = strrchr(basename(path), '.') ?: "";
    if (is_among(ending, ".f .F .for .FOR .ftn .FTN .fpp .FPP"))
        return FIXED_FORTRAN;
    if (is_among(ending, ".f90 .F90 .f95 .F95 .f03 .F03 .f08 .F08"))
        return FREE_FORTRAN;
    return is_among(ending, ".c") ? C : CXX;
}

static char *name_in_working_directory(const char *path) {
    char *folder = getcwd(NULL, 0), *real = realpath(path, NULL), *name = NULL;
    size_t length = folder && folder[1] ? strlen(folder) : 0;
    if (folder && real && strncmp(real, folder, length) == 0 && real[length] == '/')
        name = hls_format("%s", real + length + 1);
    free(folder);
    free(real);
    return name;
}

struct source *read_source(const char *path, const struct source *includer) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = NULL;
    ssize_t size = getdelim(&text, &(size_t){0}, '\0', file);
    fclose(file);
    struct source *source = hls_allocate(1, sizeof *source);
    *source = (struct source){hls_format("%s", path), name_in_working_directory(path),
                              language_of(path), .text = hls_format("%s", size > 0 ? text : "")};
    free(text);
    source->size = strlen(source->text);
    source->is_fragment = includer && is_fortran_source(includer);
    source->language = source->is_fragment ? includer->language : source->language;
    parse(source);
    return source;
}

struct token *next_own_token(struct token *token, const struct statement *owner) {
    for (token++; token < owner->end && token->statement != owner;) {
        const struct statement *child = token->statement;
        while (child->parent != owner)
            child = child->parent;
        token = child->end;
    }
    return token;
}

struct statement *statement_at(const struct source *source, int line) {
    if (!source->top)
        return NULL;
    struct token *low = source->top->first, *high = source->top->end;
    while (low < high) {
        struct token *middle = low + (high - low) / 2;
        if (middle->line < line)
            low = middle + 1;
        else
            high = middle;
    }
    while (high->line == line)
        high++;
    if (low == high) // The line of a pragma stands for its statement.
        return low->lead < low->start ? low->statement : NULL;
    // Brackets at either end, as in "} else x = 0;", are not what ran.
    while (high - low > 1 && is(low, "{ } else"))
        low++;
    while (high - low > 1 && is(high - 1, "{ }"))
        high--;
    struct statement *statement = low->statement;
    while (statement && statement->end < high)
        statement = statement->parent;
    return statement;
}

struct statement *enclosing(struct statement *statement, enum statement_kind kind) {
    while (statement && statement->kind != kind)
        statement = statement->kind == FUNCTION ? NULL : statement->parent;
    return statement;
}

struct statement *function_of(struct statement *statement) {
    return enclosing(statement, FUNCTION);
}
