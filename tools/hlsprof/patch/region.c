// SPDX-License-Identifier: GPL-3.0-or-later
// Judges whether one rank may run a statement for all. It must do the same on every rank, and all
// that it changes must be shared, copied to the others, or of no use to them.
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "tools/hlsprof/patch/port.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define C_OUTPUT "printf fprintf puts fputs putchar fputc fwrite cout clog ofstream system"
#define C_INPUT "fread fscanf fgets fgetc getc getline read scanf"
#define OPENINGS "fopen open ifstream"
#define ERRORS "stderr cerr perror error_unit"
#define ENDINGS "abort _exit MPI_Abort mpi_abort stop throw"

struct scan {
    const struct port *port;
    struct region *region;
    bool is_in_callee, is_for_root;
    bool has_opened; // A callee on the way here opens a file.
    struct list *draws;
};

__attribute__((format(printf, 3, 4))) static void
object_to(struct region *region, const struct token *token, const char *format, ...) {
    if (region->obstacle)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    region->obstacle = hls_format("%s %s", place_of(token), text);
    sqlite3_free(text);
}

static bool is_copyable(const struct variable *variable) {
    const struct declaration *declaration = declaration_of(variable);
    if (!declaration)
        return true;
    const struct token *first = declaration->statement->first;
    if (is_fortran_source(declaration->statement->source))
        return !is(first, "class") && !(declaration->position > 0 && declaration->is_array);
    return declaration->statement->source->language == C || declaration->is_arithmetic ||
           declaration->is_pointer ||
           has_word(first, declaration->name, "vector array string mt19937* struct");
}

static void copy(struct region *region, struct variable *variable, const struct token *token) {
    // What it held before is of no account if the statement is sure to replace that.
    struct token *first = mention_in(region->statement, variable);
    bool is_replaced = first && first->statement == region->statement &&
                       first->statement->kind != BRANCH && use_of(first) == OVERWRITE;
    if (variable->variation != UNIFORM && !is_replaced)
        object_to(region, token, "also changes %s, which may differ between ranks", variable->name);
    else if (!is_copyable(variable) || !spelling_at(variable, region->statement))
        object_to(region, token, "also changes %s, which copyprivate cannot take", variable->name);
    list_add_once(&region->copied, variable);
}

static void share(struct region *region, struct variable *variable, const struct token *token) {
    if (!spelling_at(variable, region->statement))
        object_to(region, token, "changes %s where a directive cannot name it", variable->name);
    list_add_once(&region->shared, variable);
}

static bool changes_shared_data(const struct port *port, const struct statement *statement) {
    FOR_EACH (const struct site, site, *sites_through(port, statement))
        if (is_shared(site->object->family))
            return true;
    return false;
}

// A callee's change to a member is one to the object that it was called on, which is judged by
// itself.
static bool is_of_other_object(const struct scan *scan, const struct variable *variable) {
    const struct declaration *declaration = declaration_of(variable);
    if (!scan->is_in_callee || !declaration)
        return scan->is_in_callee;
    const struct statement *scope = declaration->statement->parent;
    bool is_member = !declaration->is_static && scope->parent &&
                     is(scope->first, "class struct template typedef");
    return is_member && !spelling_at(variable, scan->region->statement);
}

static void scan_change(const struct scan *scan, struct token *token, enum use use) {
    struct region *region = scan->region;
    struct variable *variable = token->variable;
    const struct declaration *declaration = declaration_of(variable);
    bool is_lasting = !owner_of(variable) || (declaration && declaration->is_static);
    bool is_inside =
        scan->is_in_callee || (declaration && holds(region->statement, declaration->name) &&
                               region->statement->kind != DECLARATION);
    if (is_shared(variable->family)) {
        if (use > MAY_CHANGE)
            share(region, variable, token);
        if (has_word(token->statement->first, token, "MPI_Comm_rank mpi_comm_rank"))
            object_to(region, token, "keeps the rank's number in %s", variable->name);
    } else if (is_lasting ? use < CHANGE || is_of_other_object(scan, variable) : is_inside) {
        return; // The run shows what happens to these, if anything that lasts.
    } else if (scan->is_for_root) {
        region->is_local |=
            is_lasting || use == CHANGE_TARGET || is_read_after(variable, region->statement);
    } else if (use == CHANGE_TARGET ||
               (declaration && declaration->position > 0 &&
                (declaration->is_array || is(declaration->name - 1, "&")))) {
        if (use > MAY_CHANGE &&
            (!changes_shared_data(scan->port, token->statement) || may_lead_to_local(variable)))
            object_to(region, token, "also writes private data through %s", token->text);
    } else if (is_lasting || is_read_after(variable, region->statement)) {
        copy(region, variable, token);
    }
}

// The run shows no change to a local.
static void scan_macro(const struct scan *scan, const struct token *token) {
    struct list assigned = named_by_macro(token, true);
    FOR_EACH (const struct variable, variable, assigned) {
        const struct declaration *declaration = declaration_of(variable);
        if (declaration && owner_of(variable) && !is_shared(variable->family) &&
            !holds(scan->region->statement, declaration->name))
            object_to(scan->region, token, "also changes %s, in %s", variable->name, token->text);
    }
    free(assigned.items);
}

// A shared pointer to private data would lead every rank to the same rank's.
static void scan_address(const struct scan *scan, const struct token *token) {
    const struct declaration *declaration = declaration_of(token->variable);
    const struct token *sign = token - 1 - is(token - 1, "&");
    bool is_address =
        is(token - 1, "& =>") || (declaration && declaration->is_array && is(token + 1, "; +") &&
                                  !is_fortran_source(token->statement->source));
    const struct variable *target = token->statement->first->variable;
    if (declaration && is_address && is(sign, "= =>") && target && is_shared(target->family) &&
        !declaration->is_constant && !is_shared(token->variable->family))
        object_to(scan->region, token, "points it to %s, which stays private", token->text);
}

static bool is_input(const struct token *token) {
    return is(token, C_INPUT) ? is(token + 1, "( *")
                              : is(token, ">>") && token - 1 == token->statement->first;
}

static bool does_input(const struct token *token) {
    const struct variable *callee = callee_of(token);
    for (size_t i = 0; callee && i < callee->function_count; i++)
        if (has_word(callee->functions[i]->first, callee->functions[i]->end, C_INPUT))
            return true;
    return is_input(token);
}

static bool fills_shared_variable(struct statement *statement) {
    FOR_OWN_TOKENS (token, statement)
        if (token->variable && is_shared(token->variable->family) && use_of(token) > MAY_CHANGE)
            return true;
    return false;
}

// The other ranks' position in the file stays behind.
static void scan_input(const struct scan *scan, struct token *input) {
    struct statement *statement = scan->region->statement, *function = function_of(statement);
    if (scan->has_opened || has_word(statement->first, statement->end, OPENINGS))
        return;
    if (!has_word(function->first, statement->first, OPENINGS))
        object_to(scan->region, input, "reads on in a file that was opened elsewhere");
    const struct statement *loop = enclosing(statement->parent, LOOP);
    for (struct token *token = loop ? loop->first : statement->end; token < function->end;
         token++) {
        if (token >= statement->end && is(token, "fclose close rewind"))
            return;
        if (does_input(token) && !holds(statement, token) &&
            !fills_shared_variable(token->statement))
            object_to(scan->region, input, "reads a file that all ranks go on to read at %s",
                      place_of(token));
    }
}

static bool is_output(const struct token *token) {
    if (!is_fortran_source(token->statement->source))
        return is(token, C_OUTPUT);
    const struct variable *unit = token[2].variable;
    bool is_internal =
        unit && declaration_of(unit) && is(declaration_of(unit)->statement->first, "character");
    return token - token->statement->first <= 1 && !is(token + 1, "=") &&
           (is(token, "print") || (is(token, "write") && !is_internal));
}

static bool goes_to_terminal(const struct token *output) {
    return is(output, "printf puts putchar cout clog print") ||
           (is(output, "write") && is(output + 2, "* 6")) ||
           has_word(output, output->statement->end, "stdout output_unit");
}

static void scan_statement(struct scan scan, struct statement *statement);

static void scan_call(const struct scan *scan, struct token *token) {
    struct region *region = scan->region;
    struct variable *callee = callee_of(token);
    const struct declaration *declaration =
        token->variable ? declaration_of(token->variable) : NULL;
    const char *macro = callee && callee->macro ? callee->macro : "";
    int position;
    struct token *call = is(token, "MPI_COMM_WORLD mpi_comm_world comm comm_*")
                             ? call_around(token, &position)
                             : NULL;
    if (communicates(token) ||
        (strstr(macro, "MPI_") && strchr(macro, '(') && !strstr(macro, "MPI_Abort")) ||
        (call && !callee_of(call) && !is(call, "MPI_* mpi_*"))) {
        object_to(region, token, "also communicates, in %s", (call ?: token)->text);
        region->communicates = true;
    } else if (!scan->is_in_callee && (strstr(macro, "return") || strstr(macro, "goto"))) {
        object_to(region, token, "may jump away, in %s", token->text);
    } else if (!callee && token->statement->source->language == C && is(token + 1, "(") &&
               (is(token - 1, ". ->") || (declaration && is(declaration->name - 2, "(")))) {
        object_to(region, token, "calls an unknown function through %s", token->text);
    }
    // A function is scanned again when it is no longer the root alone that runs it.
    const void *visitor = scan->is_for_root ? (void *)&region->is_local : region;
    if (!callee || callee->last_visitor == visitor || callee->last_visitor == region)
        return;
    callee->last_visitor = visitor;
    struct scan inner = *scan;
    inner.is_in_callee = true;
    for (size_t i = 0; i < callee->function_count; i++) {
        list_append(&region->reached, callee->functions[i]);
        inner.has_opened |=
            has_word(callee->functions[i]->first, callee->functions[i]->end, OPENINGS);
        for (struct statement *child = callee->functions[i]->children; child; child = child->next)
            if (child->kind != FUNCTION)
                scan_statement(inner, child);
    }
}

static void scan_token(const struct scan *scan, struct token *token) {
    scan_call(scan, token);
    if (!scan->is_in_callee)
        scan_macro(scan, token);
    if (token->variable) {
        enum use use = use_of(token);
        if (use != READ)
            scan_change(scan, token, use);
        scan_address(scan, token);
    }
    if (scan->is_for_root)
        scan->region->is_local |= sequences_moved_by(token) || is_input(token);
    else if (is_output(token) && goes_to_terminal(token))
        scan->region->message = token;
    else if (is_output(token))
        object_to(scan->region, token, "also writes a file on every rank");
    else if (is_input(token))
        scan_input(scan, token);
    else if (sequences_moved_by(token))
        list_append(scan->draws, token);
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

// Such as "exit(1);", or the call of a function that ends so.
static bool ends_job(const struct statement *statement, int depth) {
    if (!statement || statement->children)
        return false;
    const struct token *word = statement->first + is(statement->first, "call");
    const struct variable *callee = depth > 0 ? callee_of(word) : NULL;
    return has_word(word, statement->end, ENDINGS) || (is(word, "exit") && is(word + 1, "(")) ||
           (callee && callee->function_count == 1 &&
            !has_word(callee->functions[0]->first, callee->functions[0]->end, "return") &&
            ends_job(callee->functions[0]->last_child, depth - 1));
}

// What a job does on its way to an error need not be the same on all ranks.
static bool reports_error(struct statement *statement) {
    if (statement->kind == SIMPLE && has_word(statement->first, statement->end, ERRORS))
        return true;
    return statement->parent->kind == BRANCH &&
           ends_job(statement->kind == BLOCK ? statement->last_child : statement, 2);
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
        bool varies = variation_of(token) > (scan.is_in_callee ? PASSED : UNIFORM);
        if (!is_root_test && !scan.is_for_root && varies && !is_handed_on(token))
            object_to(region, token, "uses %s, which may differ between ranks", token->text);
    }
    for (struct statement *child = statement->children; child; child = child->next) {
        struct scan inner = scan;
        inner.is_for_root |= is_root_test && child == root_arm;
        scan_statement(inner, child);
    }
}

static void check_draws(const struct port *port, struct region *region, const struct list *draws) {
    unsigned checked = 0;
    FOR_EACH (const struct token, draw, *draws) {
        unsigned moved = sequences_moved_by(draw) & ~checked;
        const struct token *other = draw_elsewhere(&port->program, region, moved);
        if (other)
            object_to(region, draw, "draws random numbers, as all ranks do at %s", place_of(other));
        checked |= moved;
    }
}

static void check_private_site(const struct port *port, struct region *region,
                               const struct site *site) {
    struct object *object = site->object;
    const struct token *place = site->frames[0]->first;
    if (site->ranks == 1 && site->lowest_rank == 0 && region->tests_for_root) {
        region->is_local = true;
        return;
    }
    if (object->is_global) {
        if (object->variable)
            copy(region, object->variable, place);
        else
            object_to(region, place, "also changes %s", object->label);
        return;
    }
    const struct list *inside = sites_through(port, region->statement);
    bool is_allocated_inside = false, outlives = false;
    for (size_t i = 0; i < object->site_count; i++) {
        bool is_inside = list_has(inside, object->sites[i]);
        is_allocated_inside |= is_inside && object->sites[i]->action == ALLOCATE;
        outlives |= !is_inside;
    }
    if (is_allocated_inside && outlives && object->is_equal &&
        !(object->family && object->family->obstacle))
        list_add_once(&region->adopted, object);
    else if (!is_allocated_inside || outlives)
        object_to(region, place, "also changes %s, which stays private", object->label);
}

static void check_sites(const struct port *port, struct region *region) {
    FOR_EACH (const struct site, site, *sites_through(port, region->statement)) {
        const struct family *family = site->object->family;
        const struct token *place = site->frames[0]->first;
        if (!is_shared(family)) {
            if (!site->object->is_of_library && !region->obstacle)
                check_private_site(port, region, site);
            continue;
        }
        region->site_count++;
        share(region, family->variable, place);
        bool is_split_at_root =
            site->ranks + site->lowest_rank == (site->lowest_rank ? port->ranks : 1);
        if (writes_slices(site))
            object_to(region, place, "writes another part of %s on each rank", family->label);
        else if (site->ranks < port->ranks &&
                 !(region->tests_for_root && is_split_at_root && site->lowest_rank <= 1))
            object_to(region, place, "ran on only %d of the %d ranks", site->ranks, port->ranks);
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
