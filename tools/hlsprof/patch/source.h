// SPDX-License-Identifier: GPL-3.0-or-later
// A source file as tokens, statements and declarations. It is read as it stands, with every branch
// of its conditionals and no macro expanded, since a patch must serve all builds, and the flags of
// none are known. So there are no types, and a call leads to every function of its name.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum language {
    C,
    CXX,
    FREE_FORTRAN,
    FIXED_FORTRAN
};

enum token_kind {
    EDGE, // Before a file's first token, and after its last.
    WORD,
    NUMBER,
    STRING,
    SIGN
};

// What a mention does to its variable.
enum use {
    READ,
    MAY_CHANGE, // Code that is not known gets its address.
    CHANGE_TARGET,
    CHANGE,
    OVERWRITE
};

struct token {
    enum token_kind kind;
    const char *text;  // In Fortran it is in lower case, and each statement ends with ";".
    size_t start, end; // In the file.
    size_t lead;       // Where the OpenMP or other pragmas before it start, or else `start`.
    int line;
    int conditional;     // Tokens in the same branch of an #if have the same.
    bool is_parallel;    // By OpenMP: in C if a region begins here, in Fortran if it is in one.
    struct token *match; // Of a bracket.
    struct statement *statement; // The innermost.
    struct variable *variable;   // That it names, once the program is linked.
    enum use use;
    bool is_use_known;
    bool is_varying; // The variable may differ between ranks here, though not everywhere.
};

enum statement_kind {
    SIMPLE,
    DECLARATION,
    JUMP,
    BLOCK,
    BRANCH, // The children of an `if` are its two arms.
    LOOP,
    FUNCTION,
    SCOPE // A file, namespace, class or module.
};

struct statement {
    enum statement_kind kind;
    struct source *source;
    struct token *first, *end;
    struct token *name; // Of a function.
    bool has_label;
    struct token *parting; // What may make only some ranks jump past it, or NULL.
    struct statement *parent, *children, *last_child, *next;
    struct declaration *declarations; // Those whose scope this is, newest first.
};

struct declaration {
    struct token *name;
    struct statement *statement;
    int position; // Of a parameter, from 1.
    bool is_static, is_extern, is_constant, is_array, is_pointer, is_common;
    bool is_arithmetic; // Its elements or its target are.
    int levels;         // In C, of pointers and arrays.
    struct variable *variable;
    struct declaration *next;
};

struct source {
    const char *path; // As the run has it.
    const char *name; // Relative to the working directory, or NULL if it is outside.
    enum language language;
    char *text;
    size_t size;
    struct token *tokens;
    size_t token_count;
    struct statement *top; // NULL if its brackets or constructs do not pair up.
    struct macro {
        const char *name, *body;
    } * macros;
    size_t macro_count;
    const char **includes; // The names in quotes.
    size_t include_count;
    bool is_fragment; // It is Fortran that others include.
};

// Returns NULL, with errno set, if it cannot be read. `includer` may be NULL.
struct source *read_source(const char *path, const struct source *includer);

static inline bool is_fortran_source(const struct source *source) {
    return source->language >= FREE_FORTRAN;
}

// `words` are separated by blanks. One that ends in '*' after a letter or '_' is a prefix.
bool is_among(const char *text, const char *words);

static inline bool is(const struct token *token, const char *words) {
    return is_among(token->text, words);
}

// As the definition of a class's static member is.
static inline bool is_qualified(const struct declaration *declaration) {
    return !is_fortran_source(declaration->statement->source) && is(declaration->name - 1, "::");
}

// The token after this one, or after its closing bracket.
static inline struct token *past(struct token *token) {
    return (token->match > token ? token->match : token) + 1;
}

static inline bool holds(const struct statement *statement, const struct token *token) {
    return statement->source == token->statement->source && statement->first <= token &&
           token < statement->end;
}

// Goes through the tokens of a statement that belong to none of its children.
#define FOR_OWN_TOKENS(token, owner)                                      \
    for (struct token * (token) = (owner)->first; (token) < (owner)->end; \
         (token) = next_own_token(token, owner))
struct token *next_own_token(struct token *token, const struct statement *owner);

// The innermost statement that has all of the line's code, or NULL.
struct statement *statement_at(const struct source *source, int line);

// Both may return the statement itself, or NULL.
struct statement *enclosing(struct statement *statement, enum statement_kind kind);
struct statement *function_of(struct statement *statement);

// Whether any token from `first` up to `end` is one of the words.
bool has_word(const struct token *first, const struct token *end, const char *words);

// For the readers of each language. Those that parse return false if they lost their way.
struct token *add_token(struct source *source, enum token_kind kind, size_t start, size_t end,
                        int line);
struct statement *begin_statement(struct statement *parent, enum statement_kind kind,
                                  struct token *first);
struct declaration *declare(struct statement *scope, struct statement *statement,
                            struct token *name);
// Notes what a directive of the preprocessor defines or includes, or a Fortran `include` line.
void note_directive(struct source *source, const char *text, const char *end);
// Returns the branch of the conditionals that holds after this directive of the preprocessor.
struct conditionals {
    int depth, count, branches[64];
};
int follow_directive(struct conditionals *conditionals, const char *text);

void split_c(struct source *source);
bool parse_c(struct statement *top);
void split_fortran(struct source *source);
bool parse_fortran(struct statement *top);
