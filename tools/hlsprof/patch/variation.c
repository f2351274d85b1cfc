// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the variables that may differ between ranks: those that are computed from the rank's
// number, received from other ranks, or set where only some ranks go. The order of statements is
// ignored, which errs towards leaving code alone, except around the collective that makes a
// variable equal again.
#include "tools/hlsprof/patch/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define OWN_TO_RANK                                                                       \
    "getpid gethostname sched_getcpu this_image Get_rank random_device MPI_COMM_SELF "    \
    "mpi_comm_self "                                                                      \
    "MPI_Wtime mpi_wtime omp_get_wtime gettimeofday clock_gettime cpu_time system_clock " \
    "date_and_time"

static bool is_own_to_rank(const struct token *token) {
    if (token->kind == STRING)
        return is(token - 2, "getenv get_environment_variable") &&
               (strcasestr(token->text, "rank") || strcasestr(token->text, "procid"));
    if (token->kind != WORD || (token->variable && declaration_of(token->variable)))
        return false;
    return is(token, OWN_TO_RANK) ||
           macro_has(token, OWN_TO_RANK " MPI_Comm_rank MPI_Recv mpi_comm_rank mpi_recv") ||
           (is(token, "time clock now rank") && is(token + 1, "(") && !callee_of(token));
}

enum variation variation_of(struct token *token) {
    if (is(token, "NULL nullptr")) // Even if it has stood for a buffer that MPI fills.
        return UNIFORM;
    const struct variable *callee = callee_of(token), *member = member_of(token) ?: field_of(token);
    enum variation most = is_own_to_rank(token) ? VARYING
                          : callee              ? callee->variation
                          : member              ? member->variation
                                                : variation_of_draw(token);
    enum variation own = token->is_varying ? VARYING
                         : token->variable ? token->variable->variation
                                           : UNIFORM;
    if (own > most && use_of(token) != OVERWRITE)
        most = own;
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

static bool vary(struct variable *variable, enum variation variation, const struct token *origin) {
    if (!variable || variable->variation >= variation || variable->family ||
        (variable->is_setting && variation <= VARYING))
        return false;
    variable->variation = variation;
    variable->origin = origin;
    return true;
}

// The call of MPI that fills what is mentioned, or NULL.
static struct token *mpi_call_filling(struct token *mention) {
    int position;
    bool is_fortran = is_fortran_source(mention->statement->source);
    struct token *start =
        is_fortran ? mention - 2 * is(mention - 1, "=") : operand_at(mention).before + 1;
    struct token *call = is(start - 1, "( ,") ? call_around(start, &position) : NULL;
    return call && is_mpi_call(call) && use_of(mention) != READ && use_of(mention) != OVERWRITE
               ? call
               : NULL;
}

static bool is_replicated_at(struct token *mention) {
    struct token *call = mpi_call_filling(mention);
    return call && replicates(call) && variation_of_outputs(call) < VARYING;
}

static void mark_replicated(struct token *token) {
    if (token->variable && is_replicated_at(token))
        token->variable->is_replicated = true;
}

// A change to a variable that a collective replicates holds until the next one in its function.
// Where the function has none, the run shows what the ranks had when it mattered.
static bool vary_from(struct variable *variable, struct token *change, enum variation variation) {
    const struct statement *function = function_of(change->statement);
    if (!variable->is_replicated || !function || variable->family)
        return vary(variable, variation, change);
    const struct token *from = change, *until = NULL;
    bool has_collective = false, has_spread = false;
    for (size_t i = 0; i < variable->mention_count && !until; i++) {
        struct token *mention = variable->mentions[i];
        struct token *call = holds(function, mention) ? mpi_call_filling(mention) : NULL;
        has_collective |= call && replicates(call);
        until = call && mention > change && is_replicated_at(mention) ? mention : NULL;
    }
    if (!until && has_collective && field_of(change + 2)) // It says nothing about the others.
        return vary(field_of(change + 2), VARYING, change);
    if (!until)
        return (has_collective || variation > VARYING) &&
               vary(variable, MIN(variation, VARYING), change);
    for (struct statement *loop = change->statement; (loop = enclosing(loop, LOOP));
         loop = loop->parent)
        from = holds(loop, until) ? from : loop->first;
    for (size_t i = 0; i < variable->mention_count; i++) {
        struct token *mention = variable->mentions[i];
        if (holds(function, mention) && from <= mention && mention < until && !mention->is_varying)
            has_spread = mention->is_varying = true;
    }
    variable->origin = variable->origin ?: change;
    return has_spread;
}

// What the holder is given by callers differs only if the cause does in each call.
static bool vary_targets(struct variable *holder, enum variation variation,
                         const struct token *origin) {
    if (holder->of_targets >= variation || holder->family)
        return false;
    holder->of_targets = variation;
    FOR_EACH (const struct lead, lead, holder->leads) {
        const struct declaration *declaration = declaration_of(lead->target);
        if ((lead->is_argument && variation == PASSED) || lead->target->function_count > 0 ||
            (declaration && declaration->is_constant && !declaration->is_pointer))
            continue;
        bool is_lasting = !owner_of(lead->target);
        if (!lead->target->is_replicated)
            vary(lead->target, is_lasting ? MAX(variation, VARYING) : variation, origin);
        vary_targets(lead->target, variation, origin);
    }
    return true;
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
                has_spread |= vary(found->variable, argument->variable->variation, argument);
    return has_spread;
}

static bool pass_variation(struct token *call) {
    const struct variable *callee = callee_of(call);
    bool has_spread = false;
    for (size_t i = 0; callee && i < callee->function_count; i++)
        for (struct declaration *found = callee->functions[i]->declarations; found;
             found = found->next) {
            struct token *first = argument_for(call, found);
            struct token *end = first ? end_of_value(first) : NULL;
            for (struct token *token = first; token != end; token++)
                has_spread |= may_vary(token) && vary(found->variable, PASSED, token);
        }
    return has_spread;
}

// What outlives a call keeps the differences of its arguments.
static bool taint(struct token *target, enum variation variation) {
    struct variable *variable = target->variable;
    const struct declaration *declaration = declaration_of(variable);
    if (!owner_of(variable) || (declaration && declaration->is_static))
        variation = MAX(variation, VARYING);
    bool has_spread = vary_from(variable, target, variation);
    if (is_result(variable) && variable->variation >= VARYING)
        has_spread |= vary(callee_of(owner_of(variable)->name), VARYING, target);
    if (changes_through(target) && !variable->is_replicated)
        has_spread |= vary_targets(variable, variation, target);
    return has_spread;
}

static bool opens_file(struct statement *statement) {
    FOR_OWN_TOKENS (token, statement)
        if (is(token, "fopen open"))
            return true;
    return false;
}

// A loop's counter is used again by other loops, and its head speaks for itself.
static bool is_changed_for_others(struct token *token) {
    struct statement *statement = token->statement;
    enum use use = use_of(token);
    if (is(token - 1, "=") && is(token - 2, "stat")) // It tells only of a failure.
        return false;
    if (use == MAY_CHANGE) // The run shows what happens to globals.
        return owner_of(token->variable) || !declaration_of(token->variable);
    return use != READ && (statement->kind != LOOP || (owner_of(token->variable) &&
                                                       is_read_after(token->variable, statement)));
}

static bool has_varying_token(struct token *first, const struct token *end) {
    while (first < end && !may_vary(first))
        first++;
    return first < end;
}

// Whether what varies in the statement has no bearing on the change: as for `b` in
// "int a = rank, b = 0;", and for `file` in "show(rank, fgetc(file));".
static bool is_apart(struct token *token) {
    const struct declaration *declaration =
        token->variable ? declaration_of(token->variable) : NULL;
    if (declaration && declaration->name == token && token->statement->kind == DECLARATION)
        return !has_varying_token(token, end_of_value(token));
    int position;
    struct token *call = is(token - 1, "( ,") ? call_around(token, &position) : NULL;
    return call && use_of(token) == MAY_CHANGE && !has_varying_token(call, call[1].match);
}

static bool vary_by_macro(struct token *word, enum variation cause) {
    struct list assigned = named_by_macro(word, true);
    bool has_spread = false;
    FOR_EACH (struct variable, variable, assigned)
        has_spread |= vary_from(variable, word, owner_of(variable) ? cause : VARYING);
    free(assigned.items);
    return has_spread;
}

// By a constructor's list of initialisers, or by the braces of a class that has no constructor.
static bool vary_members(struct token *token) {
    const struct variable *variable = token->variable;
    struct token *open = is(token + 1, "( {") ? token + 1 : arguments_of(token);
    if (!variable || !open || token->statement->source->language != CXX ||
        !has_varying_token(open, open->match))
        return false;
    if (token->statement->kind == FUNCTION)
        return is(token - 1, ": ,") && declaration_of(variable) &&
               vary(token->variable, VARYING, token);
    bool has_spread = false;
    if (variable->class && !callee_of(token))
        for (const struct declaration *member = variable->class->declarations; member;
             member = member->next)
            has_spread |= !member->is_static && vary(member->variable, VARYING, token);
    return has_spread;
}

static bool spread_to(struct token *token, enum variation cause, bool has_mpi) {
    if (!token->variable)
        return cause != UNIFORM && is(token + 1, "= += -=") &&
               vary(member_of(token), VARYING, token);
    bool has_spread = token->variable->variation >= RANK && pass_rank(token);
    has_spread |= cause != UNIFORM && vary_by_macro(token, cause);
    struct token *call = has_mpi ? mpi_call_filling(token) : NULL;
    enum variation given = call ? variation_of_outputs(call) : UNIFORM;
    if (given != UNIFORM)
        has_spread |= taint(token, is(token + 1, ". -> %") ? MIN(given, VARYING) : given);
    else if (cause != UNIFORM && !has_mpi && is_changed_for_others(token))
        has_spread |= taint(token, cause == VARYING ? variation_assigned(token) : PASSED);
    return has_spread;
}

// Returns whether any variable is new to it.
static bool spread(struct statement *statement, enum variation of_arrival) {
    bool has_spread = statement->kind == JUMP && mark_parting(statement), has_mpi = false;
    enum variation own = UNIFORM;
    if (statement->parting)
        of_arrival = MAX(of_arrival, variation_of(statement->parting));
    FOR_OWN_TOKENS (token, statement) {
        has_mpi |= is_mpi_call(token) && !is(token, "MPI_Wtime mpi_wtime");
        own = statement->kind < FUNCTION ? MAX(own, variation_of(token)) : own;
    }
    // A stream has the same to give whoever opens it.
    enum variation cause = of_arrival > own && !opens_file(statement) ? of_arrival : own;
    FOR_OWN_TOKENS (token, statement) {
        has_spread |= statement->kind != SCOPE && vary_members(token);
        if (statement->kind >= FUNCTION)
            continue;
        has_spread |= callee_of(token) && !is_in_fatal_arm(statement) && pass_variation(token);
        has_spread |=
            spread_to(token, cause > of_arrival && is_apart(token) ? of_arrival : cause, has_mpi);
        has_spread |= cause != UNIFORM && vary_sequence(token, of_arrival != UNIFORM);
    }
    const struct statement *function = function_of(statement);
    if (cause == VARYING && is(statement->first, "return") && !is(statement->first + 1, ";") &&
        function && function->name)
        has_spread |= vary(callee_of(function->name), VARYING, statement->first);
    for (struct statement *child = statement->children; child; child = child->next)
        has_spread |= spread(child, MAX(of_arrival, own));
    return has_spread;
}

void find_variation(const struct program *program) {
    visit_tokens(program, mark_replicated);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 0; i < program->source_count; i++)
            if (program->sources[i]->top)
                has_spread |= spread(program->sources[i]->top, UNIFORM);
    }
}
