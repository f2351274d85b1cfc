// SPDX-License-Identifier: GPL-3.0-or-later
// What a region changes must be shared, copied to the other ranks, or of no use to them.
#include "tools/hlsprof/patch/scan.h"

#include <stdlib.h>

static bool is_copyable(const struct variable *variable) {
    const struct declaration *declaration = declaration_of(variable);
    if (!declaration)
        return true;
    const struct token *first = declaration->statement->first;
    if (is_fortran_source(declaration->statement->source))
        return !is(first, "class") && !(declaration->position > 0 && declaration->is_array);
    return declaration->statement->source->language == C || declaration->is_arithmetic ||
           declaration->is_pointer ||
           has_word(first, declaration->name, "vector array string struct " ENGINES);
}

// What it held before is of no account if the statement is sure to replace that.
static bool is_replaced(const struct region *region, const struct variable *variable) {
    struct token *first = mention_in(region->statement, variable);
    return first && first->statement == region->statement && first->statement->kind != BRANCH &&
           use_of(first) == OVERWRITE;
}

static bool differs_before(const struct region *region, const struct variable *variable) {
    const struct token *first = mention_in(region->statement, variable);
    return (variable->variation != UNIFORM || (first && first->is_varying)) &&
           !is_replaced(region, variable);
}

// The copy of such a pointer would lead every rank to the same rank's data.
static bool may_hold_private_address(const struct variable *variable) {
    const struct declaration *declaration = declaration_of(variable);
    FOR_EACH (const struct lead, lead, variable->leads)
        if (!is_shared(lead->target->family) && lead->target->function_count == 0 &&
            (lead->is_at_target || (declaration && declaration->is_pointer)) &&
            !(declaration && is_reference(declaration)))
            return true;
    return false;
}

static void copy(struct region *region, struct variable *variable, const struct token *token) {
    if (differs_before(region, variable))
        object_to(region, token, "also changes %s, which may differ between ranks%s",
                  variable->name, origin_of(variable));
    else if (may_hold_private_address(variable))
        object_to(region, token, "also changes %s, which leads to private data", variable->name);
    else if (!is_copyable(variable) || !spelling_at(variable, region->statement))
        object_to(region, token, "also changes %s, which copyprivate cannot take", variable->name);
    list_add_once(&region->copied, variable);
}

static void share(struct region *region, struct variable *variable, const struct token *token) {
    if (!spelling_at(variable, region->statement))
        object_to(region, token, "changes %s where a directive cannot name it", variable->name);
    list_add_once(&region->shared, variable);
}

// Whether the run shows a change to shared data there, and the pointer may lead to it.
static bool changes_shared_data(const struct port *port, const struct token *pointer) {
    FOR_EACH (const struct site, site, *sites_through(port, pointer->statement))
        if (is_shared(site->object->family) &&
            may_meet(pointer->variable, site->object->family->variable))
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

// A procedure that is contained in the region's may change that one's locals.
static bool lives_inside(const struct scan *scan, const struct token *mention) {
    const struct statement *region = scan->region->statement, *owner = owner_of(mention->variable);
    const struct declaration *declaration = declaration_of(mention->variable);
    if (scan->is_in_callee)
        return owner == function_of(mention->statement) || !holds(owner, region->first);
    return declaration && holds(region, declaration->name) && region->kind != DECLARATION;
}

// The local that may change under this other name, or NULL. A scalar dummy argument of Fortran
// stands for its own in copyprivate.
static const struct variable *hidden_local(const struct scan *scan, struct token *mention) {
    const struct declaration *declaration = declaration_of(mention->variable);
    if (!changes_through(mention) ||
        (declaration && is_fortran_source(declaration->statement->source) &&
         declaration->position > 0 && !declaration->is_array))
        return NULL;
    return local_behind(mention->variable,
                        scan->is_in_callee ? function_of(mention->statement) : NULL,
                        scan->region->statement);
}

// The run shows what unknown code does to its target.
static bool is_handed_pointer(struct token *mention) {
    const struct declaration *declaration = declaration_of(mention->variable);
    return use_of(mention) == MAY_CHANGE && declaration && declaration->is_pointer &&
           !is_fortran_source(mention->statement->source) && !is_reference(declaration) &&
           !operand_at(mention).has_address_taken;
}

void scan_change(const struct scan *scan, struct token *token, enum use use) {
    struct region *region = scan->region;
    struct variable *variable = token->variable;
    const struct declaration *declaration = declaration_of(variable);
    bool is_lasting = !owner_of(variable) || (declaration && declaration->is_static);
    const struct variable *local = hidden_local(scan, token);
    if (is_shared(variable->family)) {
        if (use > MAY_CHANGE)
            share(region, variable, token);
        if (has_word(token->statement->first, token, "MPI_Comm_rank mpi_comm_rank"))
            object_to(region, token, "keeps the rank's number in %s", variable->name);
    } else if (local && scan->is_for_root) {
        region->is_local = true;
    } else if (local) {
        object_to(region, token, "may also change the local %s, through %s", local->name,
                  token->text);
    } else if (is_lasting && use == CHANGE_TARGET && !scan->is_for_root &&
               !is_of_other_object(scan, variable) &&
               sites_through(scan->port, token->statement)->count == 0) {
        object_to(region, token, "may also write private data through %s", token->text);
    } else if (is_handed_pointer(token) ||
               (is_lasting ? use < CHANGE || is_of_other_object(scan, variable)
                           : lives_inside(scan, token))) {
        return; // The run shows what happens to these, if anything that lasts.
    } else if (scan->is_for_root) {
        region->is_local |=
            is_lasting || use == CHANGE_TARGET || is_read_after(variable, region->statement);
    } else if (use == CHANGE_TARGET ||
               (declaration && declaration->position > 0 &&
                (declaration->is_array || is(declaration->name - 1, "&")))) {
        if (use > MAY_CHANGE && !changes_shared_data(scan->port, token))
            object_to(region, token, "also writes private data through %s", token->text);
    } else if (is_lasting || is_read_after(variable, region->statement)) {
        copy(region, variable, token);
    }
}

// Whether the directive's reach would depend on what the macro stands for.
static bool is_unbraced(const struct token *token, const struct statement *region) {
    if (token->statement->kind == LOOP && token->statement->first == token)
        return false;
    for (const struct statement *outer = token->statement; outer != region->parent;
         outer = outer->parent)
        if (outer->kind == BLOCK)
            return false;
    return !is_fortran_source(region->source);
}

// The run shows no change to a local.
void scan_macro(const struct scan *scan, const struct token *token) {
    struct region *region = scan->region;
    if (macro_has(token, "return goto break continue cycle"))
        object_to(region, token, "may jump away, in %s", token->text);
    if (is_unbraced(token, region->statement) && is_loose_macro(token))
        object_to(region, token,
                  "has the macro %s, which is not one statement; put braces around it",
                  token->text);
    struct list assigned = named_by_macro(token, true);
    FOR_EACH (const struct variable, variable, assigned) {
        const struct declaration *declaration = declaration_of(variable);
        if (declaration && owner_of(variable) && !is_shared(variable->family) &&
            !holds(region->statement, declaration->name))
            object_to(region, token, "also changes %s, in %s", variable->name, token->text);
    }
    free(assigned.items);
}

// A shared pointer to private data would lead every rank to the same rank's.
void scan_address(const struct scan *scan, const struct token *token) {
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

static void check_private_site(const struct port *port, struct region *region,
                               const struct site *site) {
    struct object *object = site->object;
    const struct token *place = site->frames[0]->first;
    if (site->ranks == 1 && site->lowest_rank == 0 && region->tests_for_root) {
        region->is_local = true;
        return;
    }
    if (object->is_global) {
        if (object->variable && !site->has_same_past && !is_replaced(region, object->variable))
            object_to(region, place, "also changes %s, which differed between ranks",
                      object->label);
        else if (object->variable)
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

void check_sites(const struct port *port, struct region *region) {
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
