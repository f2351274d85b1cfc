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

// A variable's way to another.
struct lead {
    struct variable *holder, *target;
    bool is_at_target; // Else the holder only gets what the target holds.
    bool is_argument;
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
    const struct statement *class;      // Of this name, with methods.
    struct variable *renamed;           // What a Fortran `use` gives this name to, or NULL.
    const struct source *unread_source; // One that names it and could not be parsed, or NULL.
    struct token **mentions;
    size_t mention_count;
    struct list assigners;      // The macros, as tokens, that assign to it.
    struct list calls;          // Tokens, also those of macros that name it.
    struct list leads, holders; // The leads from it, and to it.

    enum variation variation;
    const struct token *origin; // Where it comes to differ, or NULL.
    enum variation of_targets;  // What has been stored through it.
    bool is_replicated;         // A collective makes it equal on all ranks.
    bool is_setting;            // The run shows that it is equal.
    bool is_examined;           // As a parameter, and then:
    enum use use_for_caller;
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

// The variable of a class that a word after "." or "->" may be, or NULL.
struct variable *member_of(const struct token *word);

// How many subscripts or stars a field of this name takes to give a number: the most of all
// structures. INT_MAX if some such field is not known to end in one.
int levels_of_field(const char *name);

// The tokens that may call it.
const struct list *calls_of(const struct statement *function);

// What stands for all fields with the name of a word after ".", "->" or "%", or NULL.
struct variable *field_of(const struct token *word);

// Whether a function may come to call itself.
bool is_recursive(const struct statement *function);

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

bool macro_names(const struct token *word, const struct variable *variable);

// Whether the word is a macro that has one of the words, also through other macros.
bool macro_has(const struct token *word, const char *words);

// Whether the word is a macro for more than an expression or one whole statement.
bool is_loose_macro(const struct token *word);

// `macro` is all that follows the name in its #define. `position` counts from 0.
bool assigns_to_argument(const char *macro, int position);

// uses.c

enum use use_of(struct token *mention);

// expressions.c

// A mention in C with its subscripts, members, stars, casts and parentheses.
struct operand {
    struct token *before, *after;
    const struct token *method; // The last that is called on it, or NULL.
    bool is_indirect;           // It is reached through a pointer.
    bool is_whole, is_assigned, has_address_taken, may_be_address;
};
struct operand operand_at(struct token *mention);

// A method that gives a way into its container.
bool is_accessor(const struct token *method);

// The token after a Fortran mention's subscripts and components.
struct token *end_of_designator(struct token *mention);

// The comma, semicolon or bracket that ends the expression.
struct token *end_of_value(struct token *first);

// The word whose argument begins at this token, or NULL. `position` counts from 0.
struct token *call_around(struct token *token, int *position);

// As in Fortran's "stat=status".
bool has_keyword(const struct token *argument);

// The bracket before the arguments, also of a constructor as in "Grid grid(size)", or NULL.
struct token *arguments_of(struct token *call);

// The first token of an argument, or NULL.
struct token *argument_at(struct token *call, int position);
struct token *argument_for(struct token *call, const struct declaration *parameter);

// aliases.c

void find_aliases(const struct program *program);

// In Fortran, each dummy argument is one.
bool is_reference(const struct declaration *declaration);
bool is_by_value(const struct declaration *parameter);
bool is_lambda(const struct declaration *declaration);

// Whether the mention may change what its variable leads to.
bool changes_through(struct token *mention);

// A local from outside the region that the holder may lead to, or NULL. No run shows changes to
// those. What `callee`, which may be NULL, has of its own or from its caller does not count.
struct variable *local_behind(struct variable *holder, const struct statement *callee,
                              const struct statement *region);

// The variable and all that lead to it. The caller frees the items.
struct list aliases_of(const struct variable *target, bool with_parameters);

// Whether the two may lead to the same data.
bool may_meet(const struct variable *one, const struct variable *other);

// Whether anything leads to it for longer than a call.
bool has_lasting_alias(const struct variable *local);

// liveness.c

bool is_read_after(const struct variable *local, struct statement *statement);

// Whether it is the value of a Fortran function.
bool is_result(const struct variable *local);

// mpi.c

bool is_mpi_call(const struct token *word);

// Whether a word is a call of MPI that may involve other ranks.
bool communicates(const struct token *word);

// Whether it is a collective that gives all its ranks the same.
bool replicates(const struct token *word);
bool may_reduce_in_place(struct token *call);
bool sends(const struct token *word);
bool receives(const struct token *word);
bool is_output_of_mpi(const struct token *call, int position);
enum variation variation_of_outputs(struct token *call);

// draws.c

// A bit for each sequence of random numbers that the word draws from or seeds.
unsigned sequences_moved_by(const struct token *word);

// Notes that the word's arguments differ between ranks, or that not all come to it. Returns whether
// a sequence is new to that.
bool vary_sequence(const struct token *word, bool by_arrival);
enum variation variation_of_draw(const struct token *word);

// Where the program draws from those other than by way of the region, or NULL. `reached` has the
// functions that the region may call.
const struct token *draw_elsewhere(const struct program *program, const struct statement *region,
                                   const struct list *reached, unsigned moved);

// exits.c

// Whether the statement is on the way to an error, where ranks need not do the same.
bool reports_error(const struct statement *statement);

// Whether it is in an arm of an `if` that ends the job.
bool is_in_fatal_arm(const struct statement *statement);

// Marks the statements that only some ranks come to because of this jump. Returns whether any is
// new.
bool mark_parting(struct statement *jump);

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
