// SPDX-License-Identifier: GPL-3.0-or-later
// The ways out of a statement: those to an error, and jumps that only some ranks may take.
#include "tools/hlsprof/patch/program.h"

#include <string.h>

#define ERRORS "stderr cerr perror error_unit"
#define ENDINGS "abort _exit MPI_Abort mpi_abort stop throw"

enum {
    DEEPEST_ENDING = 2 // In calls.
};

// Such as "exit(1);", or the call of a function that ends so.
static bool ends_job(const struct statement *statement, int depth) {
    if (!statement || statement->children)
        return false;
    const struct token *word = statement->first + is(statement->first, "call");
    const struct variable *callee = depth > 0 ? callee_of(word) : NULL;
    return has_word(word, statement->end, ENDINGS) ||
           (is(word, "exit") && is(word + 1, "(") &&
            (depth < DEEPEST_ENDING || !is(word + 2, "0 EXIT_SUCCESS"))) ||
           (callee && callee->function_count == 1 &&
            !has_word(callee->functions[0]->first, callee->functions[0]->end, "return") &&
            ends_job(callee->functions[0]->last_child, depth - 1));
}

static bool is_fatal_arm(const struct statement *statement) {
    return statement->parent && statement->parent->kind == BRANCH &&
           ends_job(statement->kind == BLOCK ? statement->last_child : statement, DEEPEST_ENDING);
}

bool reports_error(const struct statement *statement) {
    return is_fatal_arm(statement) ||
           (statement->kind == SIMPLE && has_word(statement->first, statement->end, ERRORS));
}

bool is_in_fatal_arm(const struct statement *statement) {
    while (statement->kind < FUNCTION && !is_fatal_arm(statement))
        statement = statement->parent;
    return statement->kind < FUNCTION;
}

static bool is_status_of_allocation(const struct variable *variable) {
    for (size_t i = 0; variable && i < variable->mention_count; i++)
        if (is(variable->mentions[i] - 1, "=") && is(variable->mentions[i] - 2, "stat"))
            return true;
    return false;
}

static bool tells_of_error(const struct token *token) {
    const struct declaration *declaration =
        token->variable ? declaration_of(token->variable) : NULL;
    bool is_code =
        is(token - 1, "goto") || is(token + 1, ")") || is(token + 2, "0 MPI_SUCCESS mpi_success");
    return (is_code && (is_status_of_allocation(token->variable) ||
                        strcasestr(token->text, "err") || strcasestr(token->text, "fail"))) ||
           (declaration && declaration->is_pointer && is(token - 1, "!") &&
            is(token + 1, ") ||")) ||
           (is(token, "==") && is(token + 1, "NULL nullptr"));
}

// The statement that the jump leaves.
static struct statement *left_by(struct statement *jump) {
    const struct token *word = jump->first + (jump->first->kind == NUMBER);
    bool is_plain = is(word, "break continue exit cycle") && is(word + 1, ";");
    struct statement *outer = jump->parent;
    while (
        outer->kind < FUNCTION &&
        !(is_plain && (outer->kind == LOOP || (is(word, "break") && is(outer->first, "switch")))))
        outer = outer->parent;
    return outer;
}

// The token on which the jump depends that varies the most, or NULL.
static struct token *cause_of(struct statement *jump, const struct statement *left) {
    struct token *cause = NULL;
    if (tells_of_error(jump->first + 1) || has_word(jump->parent->first, jump->first, ERRORS))
        return NULL;
    for (struct statement *outer = jump->parent; outer != left; outer = outer->parent)
        FOR_OWN_TOKENS (token, outer) {
            if (outer->kind == BRANCH && tells_of_error(token))
                return NULL;
            if (variation_of(token) > (cause ? variation_of(cause) : UNIFORM))
                cause = token;
        }
    return cause;
}

bool mark_parting(struct statement *jump) {
    struct statement *left = left_by(jump);
    struct token *cause = is(jump->first, "throw") ? NULL : cause_of(jump, left), *from = jump->end;
    // Those who stay go round its loops again.
    for (struct statement *outer = jump; outer != left->parent; outer = outer->parent)
        if (outer->kind == LOOP && !(outer == left && is(jump->first, "continue cycle")))
            from = outer->first + 1;
    bool is_new = false;
    for (struct token *token = from; cause && token < left->end; token++) {
        struct statement *statement = token->statement;
        if (statement->first == token && function_of(statement) == function_of(jump) &&
            (!statement->parting || variation_of(statement->parting) < variation_of(cause))) {
            statement->parting = cause;
            is_new = true;
        }
    }
    return is_new;
}
