// SPDX-License-Identifier: GPL-3.0-or-later
// Judges whether one rank may run a statement for all. It must do the same on every rank, and call
// nothing that is unknown or communicates.
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "tools/hlsprof/patch/scan.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define PROCESS_SETTERS \
    "setenv putenv unsetenv chdir setlocale signal sigaction atexit fesetround omp_set_* getopt*"

void object_to(struct region *region, const struct token *token, const char *format, ...) {
    if (region->obstacle)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    region->obstacle = hls_format("%s %s", place_of(token), text);
    sqlite3_free(text);
}

const char *origin_of(const struct variable *variable) {
    return variable && variable->origin ? hls_format(" because of %s", place_of(variable->origin))
                                        : "";
}

static void scan_statement(struct scan scan, struct statement *statement);

static void scan_functions(const struct scan *scan, struct variable *callee) {
    struct region *region = scan->region;
    // A function is scanned again when it is no longer the root alone that runs it.
    const void *visitor = scan->is_for_root ? (void *)&region->is_local : region;
    if (!callee || callee->last_visitor == visitor || callee->last_visitor == region)
        return;
    callee->last_visitor = visitor;
    struct scan inner = *scan;
    inner.is_in_callee = true;
    for (size_t i = 0; i < callee->function_count; i++) {
        list_append(&region->reached, callee->functions[i]);
        inner.has_opened |= opens_stream(callee->functions[i]);
        for (struct statement *child = callee->functions[i]->children; child; child = child->next)
            if (child->kind != FUNCTION)
                scan_statement(inner, child);
    }
}

// A pointer to a function, a lambda or an object with an operator().
static bool calls_unknown(const struct scan *scan, struct token *token) {
    const struct declaration *declaration =
        token->variable ? declaration_of(token->variable) : NULL;
    enum language language = token->statement->source->language;
    if (callee_of(token) || language > CXX || (declaration && declaration->name == token))
        return false;
    if (!declaration)
        return language == C && is(token - 1, ". ->") && is(token + 1, "(");
    if (is_lambda(declaration))
        return !scan->is_in_callee && !holds(scan->region->statement, declaration->name);
    bool is_prototype = !owner_of(token->variable) && is(declaration->name + 1, "(");
    return is(operand_at(token).after, "(") && !is_prototype &&
           !is_shared(token->variable->family) &&
           !has_word(declaration->statement->first, declaration->name, ENGINES);
}

// The source that may define a function which no other does, or NULL.
static const struct source *unread_source_of(const struct token *word) {
    bool is_name = word->kind == WORD && !is(word, "if for while switch return sizeof") &&
                   !(word->variable && word->variable->scope && declaration_of(word->variable));
    return is_name ? variable_for(word->text, NULL)->unread_source : NULL;
}

static void scan_call(const struct scan *scan, struct token *token) {
    struct region *region = scan->region;
    struct variable *callee = callee_of(token);
    const char *macro = callee && callee->macro ? callee->macro : "";
    int position;
    struct token *call = is(token, "MPI_COMM_WORLD mpi_comm_world comm comm_*")
                             ? call_around(token, &position)
                             : NULL;
    if (communicates(token) ||
        (macro_has(token, "MPI_* mpi_*") && strchr(macro, '(') &&
         !macro_has(token, "MPI_Abort mpi_abort")) ||
        (call && !callee_of(call) && !is(call, "MPI_* mpi_*"))) {
        object_to(region, token, "also communicates, in %s", (call ?: token)->text);
        region->communicates = true;
    } else if (!callee && is(token + 1, "(") && unread_source_of(token)) {
        object_to(region, token, "calls %s, and %s", token->text,
                  why_unread(unread_source_of(token)));
    } else if (calls_unknown(scan, token)) {
        object_to(region, token, "calls an unknown function through %s", token->text);
    } else if (!callee && !scan->is_for_root && is(token, PROCESS_SETTERS) && is(token + 1, "(")) {
        object_to(region, token, "also changes the state of the process, by %s", token->text);
    } else if (!scan->is_in_callee && is(token, "(") && is(token + 1, "{") &&
               token[-1].kind == SIGN) {
        object_to(region, token, "has statements within an expression");
    }
    scan_functions(scan, callee);
    struct list hidden = named_by_macro(token, false);
    FOR_EACH (struct variable, variable, hidden)
        scan_functions(scan, variable);
    free(hidden.items);
}

static void scan_token(const struct scan *scan, struct token *token) {
    scan_call(scan, token);
    if (!scan->is_in_callee)
        scan_macro(scan, token);
    if (token->variable) {
        enum use use = use_of(token);
        if (use != READ)
            scan_change(scan, token, use);
        if (use == CHANGE_TARGET && is(token + 1, "++ --")) // As in "*next++ = 0".
            scan_change(scan, token, CHANGE);
        scan_address(scan, token);
    }
    scan_stream(scan, token);
}

static void scan_jump(struct region *region, struct statement *statement) {
    struct token *word = statement->first + (statement->first->kind == NUMBER);
    bool leaves = statement->kind == JUMP && !is(word, "throw");
    if (leaves && is(word, "break continue exit cycle") && is(word + 1, ";"))
        for (struct statement *outer = statement; outer != region->statement->parent;
             outer = outer->parent)
            leaves &= outer->kind != LOOP && !(is(word, "break") && is(outer->first, "switch"));
    if (is_fortran_source(statement->source))
        FOR_OWN_TOKENS (token, statement)
            leaves |= is(token, "err end eor") && is(token + 1, "=") && is(token - 1, ",");
    struct statement *function = function_of(statement);
    if (leaves || (statement->has_label && has_word(function->first, function->end, "goto go")))
        object_to(region, word, "jumps, or is jumped to");
}

// The rank's number may go to a function that knows it as such, which is scanned in turn.
static bool is_handed_on(struct token *token) {
    int position;
    struct token *call =
        is(token - 1, "( ,") && is(token + 1, ", )") ? call_around(token, &position) : NULL;
    const struct variable *callee = call ? callee_of(call) : NULL;
    if (callee && callee->function_count == 1)
        for (struct declaration *found = callee->functions[0]->declarations; found;
             found = found->next)
            if (found->position == position + 1)
                return found->variable->variation >= RANK;
    return call && is(call, "MPI_* mpi_*");
}

static void scan_statement(struct scan scan, struct statement *statement) {
    struct region *region = scan.region;
    if (region->communicates || (statement != region->statement && reports_error(statement)))
        return;
    region->has_loop |= statement->kind == LOOP;
    if (!scan.is_in_callee)
        scan_jump(region, statement);
    struct statement *root_arm = NULL;
    bool is_root_test = tests_for_root(statement, &root_arm);
    region->tests_for_root |= is_root_test;
    bool is_specification = statement->kind == DECLARATION && is_fortran_source(statement->source);
    FOR_OWN_TOKENS (token, statement) {
        if (is_specification)
            break;
        scan_token(&scan, token);
        // A callee's arguments were judged at its call.
        bool varies = variation_of(token) > (scan.is_in_callee ? PASSED : UNIFORM) &&
                      !(token->variable && is_shared(token->variable->family));
        if (!is_root_test && !scan.is_for_root && varies && !is_handed_on(token))
            object_to(region, token, "uses %s, which may differ between ranks%s", token->text,
                      origin_of(callee_of(token) ?: token->variable ?: member_of(token) ?: field_of(token)));
    }
    for (struct statement *child = statement->children; child; child = child->next) {
        struct scan inner = scan;
        inner.is_for_root |= is_root_test && child == root_arm;
        inner.is_for_others |= is_root_test && child != root_arm;
        scan_statement(inner, child);
    }
}

static void check_draws(const struct port *port, struct region *region, const struct list *draws) {
    unsigned checked = 0;
    FOR_EACH (const struct token, draw, *draws) {
        unsigned moved = sequences_moved_by(draw) & ~checked;
        const struct token *other =
            draw_elsewhere(&port->program, region->statement, &region->reached, moved);
        if (other)
            object_to(region, draw, "draws random numbers, as all ranks do at %s", place_of(other));
        checked |= moved;
    }
}

// Any call may set it, and only the rank that runs the statement would see that.
static void check_errno(struct region *region) {
    struct statement *function = function_of(region->statement);
    struct token *token = region->statement->first;
    while (token < region->statement->end &&
           !(token->kind == WORD && is(token + 1, "(") && !is(token, "if for while switch sizeof")))
        token++;
    if (token == region->statement->end || !function)
        return;
    for (token = region->statement->end; token < function->end; token++) {
        if (!is(token, "errno") || reports_error(token->statement))
            continue;
        if (!is(token + 1, "="))
            object_to(region, region->statement->first, "may set errno, which is read at %s",
                      place_of(token));
        return;
    }
}

static int compare_regions(const void *left, const void *right) {
    return HLS_COMPARE((uintptr_t)((const struct region *)left)->statement,
                       (uintptr_t)((const struct region *)right)->statement);
}

struct region *judge(struct port *port, struct statement *statement) {
    struct region *region =
        hls_find(&(struct region){.statement = statement}, &port->judged, compare_regions);
    if (region)
        return region;
    region = hls_allocate(1, sizeof *region);
    region->statement = statement;
    struct list draws = {0};
    if (statement->kind == DECLARATION && !can_split(statement))
        object_to(region, statement->first, "is a declaration; make it an assignment");
    scan_statement((struct scan){port, region, .draws = &draws}, statement);
    check_draws(port, region, &draws);
    free(draws.items);
    check_errno(region);
    check_sites(port, region);
    region->obstacle = region->obstacle ?: obstacle_to_directive(port, statement);
    return hls_insert(region, &port->judged, compare_regions);
}

static void keep(void *region) {
    (void)region; // Its address marks the functions that it has visited.
}

void forget_judgements(struct port *port) {
    tdestroy(port->judged, keep);
    port->judged = NULL;
}
