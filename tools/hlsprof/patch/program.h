// SPDX-License-Identifier: GPL-3.0-or-later
// The sources of a program together: what each name stands for, and how the code uses it.
#pragma once

#include "tools/hlsprof/patch/list.h"
#include "tools/hlsprof/patch/source.h"

enum variation {
    UNIFORM, // As far as anything shows.
    PASSED,  // A local that differs only in those calls whose arguments do.
    VARYING,
    RANK,     // It is the rank's number.
    ROOT_FLAG // It says whether that is 0.
};

// Whatever has a name. All functions and macros of one name have the same.
struct variable {
    const char *name;
    const struct statement *scope; // Of a local or a file's static; NULL if the program's.
    struct declaration **declarations;
    size_t declaration_count;
    struct statement **functions;
    size_t function_count;
    const char *macro;
    struct token **mentions;
    size_t mention_count;

    enum variation variation;
    bool is_replicated; // A collective makes it equal on all ranks, or the run shows that.
    enum {
        UNEXAMINED,
        LEFT_AS_IS,
        CHANGED_FOR_CALLER
    } as_parameter;
    struct family *family;    // If it is to be shared.
    const void *last_visitor; // Of its functions.
};

struct program {
    struct source **sources;
    size_t source_count;
};

void visit_tokens(const struct program *program, void (*visit)(struct token *token));

// Gives each word of the sources its variable.
void link_program(const struct program *program);

// The functions and the macro that a word may call, or NULL.
struct variable *callee_of(const struct token *word);

// Makes it if it is new, and then keeps `name`.
struct variable *variable_for(const char *name, const struct statement *scope);

// What the name would stand for at this token, or NULL.
struct variable *variable_named(const char *name, const struct token *place);

// NULL if no source that is known declares it.
static inline const struct declaration *declaration_of(const struct variable *variable) {
    return variable->declaration_count > 0 ? variable->declarations[0] : NULL;
}

// The function that a variable belongs to, or NULL.
struct statement *owner_of(const struct variable *variable);

// The first mention among all the tokens of a statement, or NULL.
struct token *mention_in(const struct statement *statement, const struct variable *variable);

// macros.c

// What the word names if it is a macro, also through other macros. The caller frees the items.
struct list named_by_macro(const struct token *word, bool only_assigned);

// `macro` is all that follows the name in its #define. `position` counts from 0.
bool assigns_to_argument(const char *macro, int position);

// uses.c

enum use {
    READ,
    MAY_CHANGE, // Code that is not known gets its address.
    CHANGE_TARGET,
    CHANGE,
    OVERWRITE
};
enum use use_of(struct token *mention);

// The word whose argument begins at this token, or NULL. `position` counts from 0.
struct token *call_around(struct token *token, int *position);

// The first token of the argument that a call gives for the parameter, or NULL.
struct token *argument_for(struct token *call, const struct declaration *parameter);

// Whether a pointer or parameter may lead to a local, whose changes no run shows.
bool may_lead_to_local(const struct variable *pointer);

// Whether the value that a local has after the statement may be read.
bool is_read_after(const struct variable *local, struct statement *statement);

// Whether a word is a call of MPI that may involve other ranks.
bool communicates(const struct token *word);

// Whether a word is a call of MPI that gives all ranks the same.
bool replicates(const struct token *word);

// variation.c

// Spreads `variation` from the ranks' numbers, and from the variables that have it already.
void find_variation(const struct program *program);

// How the token's value may differ between ranks: UNIFORM, PASSED or VARYING.
enum variation variation_of(struct token *token);

static inline bool may_vary(struct token *token) {
    return variation_of(token) != UNIFORM;
}

// The first of a statement's own tokens that may differ between ranks, or NULL.
struct token *varying_token(struct statement *statement);

// Whether this `if` tells rank 0 from all others. Then `root_arm` is what only that rank runs, or
// NULL.
bool tests_for_root(struct statement *branch, struct statement **root_arm);
