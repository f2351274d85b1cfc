// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the variables that may differ between ranks: those that are computed from the rank's
// number, received from other ranks, or set where only some ranks go. The order of statements is
// ignored, which errs towards leaving code alone.
#include "tools/hlsprof/patch/program.h"

#include <stdlib.h>
#include <sys/param.h>

enum variation variation_of(struct token *token) {
    const struct variable *callee = callee_of(token);
    enum variation most = is(token, "getpid gethostname") ? VARYING
                          : callee                        ? callee->variation
                                                          : UNIFORM;
    if (token->variable && token->variable->variation > most && use_of(token) != OVERWRITE)
        most = token->variable->variation;
    struct list hidden = named_by_macro(token, false);
    FOR_EACH (const struct variable, variable, hidden)
        most = MAX(most, variable->variation);
    free(hidden.items);
    return MIN(most, VARYING);
}

struct token *varying_token(struct statement *statement) {
    FOR_OWN_TOKENS (token, statement)
        if (may_vary(token))
            return token;
    return NULL;
}

// For "rank == 0" gives 1, for "rank != 0" -1, and 0 for what does not split the ranks that way.
static int root_sense(struct token *token, const struct token *end) {
    int sense = 0, negation = 1;
    for (; token < end; token++) {
        enum variation variation = token->variable ? token->variable->variation : UNIFORM;
        if (is(token, "! .not. == .eq."))
            negation = -negation;
        else if (variation == RANK || variation == ROOT_FLAG)
            sense = sense ? 2 : variation == RANK ? -1 : 1;
        else if (may_vary(token) || (token->kind != WORD && !is(token, "( ) 0 != /= .ne. > .gt.")))
            return 0;
    }
    return sense == 2 ? 0 : sense * negation;
}

bool tests_for_root(struct statement *branch, struct statement **root_arm) {
    struct token *word = branch->first + (branch->first->kind == NUMBER);
    if (branch->kind != BRANCH || !is(word, "if") || !is(word + 1, "(") || !branch->children)
        return false;
    // In "rank == 0 && verbose", the rest only narrows what the root does.
    int sense = 0;
    struct token *start = word + 2, *end = word[1].match;
    for (struct token *token = start; token <= end && sense == 0;
         token = token < end ? past(token) : end + 1) {
        if (is(token, "|| .or."))
            return false;
        if (token < end && !is(token, "&& .and."))
            continue;
        sense = root_sense(start, token);
        if (sense < 0 && (start > word + 2 || token < end))
            return false;
        start = token + 1;
    }
    *root_arm = sense > 0 ? branch->children : branch->children->next;
    return sense != 0;
}

static bool vary(struct variable *variable, enum variation variation) {
    if (!variable || variable->variation >= variation || variable->family ||
        (variable->is_replicated && variation <= VARYING))
        return false;
    variable->variation = variation;
    return true;
}

static void mark_outputs_of_mpi(struct token *token) {
    int position;
    struct token *start = token - is(token - 1, "&");
    struct token *call = is(start - 1, "( ,") ? call_around(start, &position) : NULL;
    if (!token->variable || !call || !is(call, "MPI_* mpi_*") || use_of(token) == READ ||
        use_of(token) == OVERWRITE)
        return;
    if (replicates(call))
        token->variable->is_replicated = true;
    else
        vary(token->variable,
             is(call, "MPI_Comm_rank mpi_comm_rank") && !is(token + 1, ". -> %") ? RANK : VARYING);
}

// As "me = rank" and "is_root = rank == 0" do.
static enum variation variation_assigned(struct token *target) {
    struct token *end = target + 2;
    if (!is(target + 1, "="))
        return VARYING;
    while (end->kind != EDGE && !is(end, "; , )"))
        end = past(end);
    if (end == target + 3 && target[2].variable)
        return MAX(target[2].variable->variation, VARYING);
    return root_sense(target + 2, end) > 0 ? ROOT_FLAG : VARYING;
}

static bool pass_rank(struct token *argument) {
    int position;
    bool has_spread = false;
    struct token *call = is(argument - 1, "( ,") && is(argument + 1, ", )")
                             ? call_around(argument, &position)
                             : NULL;
    const struct variable *callee = call ? callee_of(call) : NULL;
    // A parameter of another name may take any number, as in first_of(rank) and first_of(owner).
    for (size_t i = 0; callee && i < callee->function_count; i++)
        for (struct declaration *found = callee->functions[i]->declarations; found;
             found = found->next)
            if (found->position == position + 1 &&
                (is(found->name, argument->text) || is(found->name, "rank myrank my_rank myid me")))
                has_spread |= vary(found->variable, argument->variable->variation);
    return has_spread;
}

static bool pass_variation(struct token *call) {
    const struct variable *callee = callee_of(call);
    bool has_spread = false;
    for (size_t i = 0; callee && i < callee->function_count; i++)
        for (struct declaration *found = callee->functions[i]->declarations; found;
             found = found->next) {
            struct token *first = argument_for(call, found), *end = first;
            while (end && end < call[1].match && !is(end, ","))
                end = past(end);
            for (struct token *token = first; token != end; token++)
                has_spread |= may_vary(token) && vary(found->variable, PASSED);
        }
    return has_spread;
}

// What outlives a call keeps the differences of its arguments.
static bool taint(struct token *target, enum variation cause) {
    const struct declaration *declaration = declaration_of(target->variable);
    bool is_lasting = !owner_of(target->variable) || (declaration && declaration->is_static);
    return vary(target->variable, cause == VARYING ? variation_assigned(target)
                                  : is_lasting     ? VARYING
                                                   : PASSED);
}

static bool opens_file(struct statement *statement) {
    FOR_OWN_TOKENS (token, statement)
        if (is(token, "fopen"))
            return true;
    return false;
}

// Returns whether any variable is new to it.
static bool spread(struct statement *statement, enum variation of_arrival) {
    bool has_spread = false, has_mpi = false;
    enum variation own = UNIFORM;
    FOR_OWN_TOKENS (token, statement)
        if (statement->kind < FUNCTION && variation_of(token) > own)
            own = variation_of(token);
    // A stream has the same to give whoever opens it.
    enum variation cause = of_arrival > own && !opens_file(statement) ? of_arrival : own;
    FOR_OWN_TOKENS (token, statement) {
        has_mpi |= is(token, "MPI_* mpi_*") && is(token + 1, "(");
        if (!token->variable || statement->kind >= FUNCTION)
            continue;
        if (token->variable->variation >= RANK)
            has_spread |= pass_rank(token);
        has_spread |= pass_variation(token);
        // A loop's counter is used again by other loops, and its head speaks for itself.
        if (cause != UNIFORM && statement->kind != LOOP && !has_mpi && use_of(token) > MAY_CHANGE)
            has_spread |= taint(token, cause);
    }
    const struct statement *function = function_of(statement);
    if (own == VARYING && is(statement->first, "return") && function && function->name)
        has_spread |= vary(callee_of(function->name), VARYING);
    for (struct statement *child = statement->children; child; child = child->next)
        has_spread |= spread(child, MAX(of_arrival, own));
    return has_spread;
}

void find_variation(const struct program *program) {
    visit_tokens(program, mark_outputs_of_mpi);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 0; i < program->source_count; i++)
            if (program->sources[i]->top)
                has_spread |= spread(program->sources[i]->top, UNIFORM);
    }
}
