// SPDX-License-Identifier: GPL-3.0-or-later
// Chooses the singles. A statement may change several variables, so leaving one alone can cost
// another its single; the plan is made again until it stands.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/port.h"

#include <stdlib.h>
#include <string.h>

static size_t burden_of(const struct region *region) {
    return region->copied.count + region->adopted.count + (region->statement->kind == DECLARATION) +
           (region->message != NULL);
}

// A single for each element of an array would take far longer than the loop itself.
static bool is_for_each_element(struct port *port, const struct site *site, size_t frame,
                                const struct region *region) {
    struct statement *loop = enclosing(region->statement->parent, LOOP);
    while (!loop && ++frame < site->depth)
        loop = enclosing(site->frames[frame], LOOP);
    return site->action == WRITE && !region->has_loop && site->rounds <= 1 && loop &&
           !judge(port, loop)->communicates;
}

static bool is_better(const struct region *outer, const struct region *inner) {
    if (burden_of(outer) != burden_of(inner))
        return burden_of(outer) < burden_of(inner);
    return outer->statement->kind == LOOP || outer->site_count > inner->site_count ||
           outer->statement == inner->statement->parent;
}

// Returns NULL, and says why in `obstacle`, if no statement along the stack will do.
static struct region *choose_region(struct port *port, const struct site *site, char **obstacle) {
    const struct variable *variable = site->object->family->variable;
    struct region *best = NULL;
    bool is_named = false, has_loop = false;
    *obstacle = NULL;
    for (size_t frame = 0; frame < site->depth && function_of(site->frames[frame]); frame++) {
        // A function that never names the variable may serve others too.
        is_named |= mention_in(function_of(site->frames[frame]), variable) != NULL;
        for (struct statement *statement = site->frames[frame];
             is_named && statement->kind != FUNCTION; statement = statement->parent) {
            if (statement->kind == BLOCK &&
                (statement->parent->kind == BRANCH || statement->parent->kind == LOOP))
                continue;
            struct region *region = judge(port, statement);
            if (region->communicates) {
                *obstacle = *obstacle ?: region->obstacle;
                return best;
            }
            if (region->obstacle && (!*obstacle || (!has_loop && statement->kind != SIMPLE)))
                *obstacle = region->obstacle;
            has_loop |= region->obstacle && region->has_loop;
            if (!region->obstacle && (!best || is_better(region, best)) &&
                !is_for_each_element(port, site, frame, region))
                best = region;
        }
    }
    return best;
}

static bool is_covered(const struct port *port, const struct site *site,
                       const struct region *except) {
    FOR_EACH (const struct region, single, port->singles)
        for (size_t i = 0; single != except && i < site->depth; i++)
            if (holds(single->statement, site->frames[i]->first))
                return true;
    return false;
}

// The variable's initialiser and destructor run once for the instance anyway.
static bool is_automatic(const struct site *site) {
    const struct variable *variable = site->object->family->variable;
    if (site->depth == 0)
        return site->action == FREE;
    for (size_t i = 0; i < site->depth; i++)
        for (size_t k = 0; k < variable->declaration_count; k++)
            if (site->frames[i] == variable->declarations[k]->statement &&
                (!owner_of(variable) || variable->declarations[k]->is_static))
                return true;
    const struct statement *outermost = site->frames[site->depth - 1];
    const struct statement *function = function_of(site->frames[site->depth - 1]);
    if (site->action == FREE && (!function || (function->name && is(function->name - 1, "~"))))
        return true;
    return function && function == owner_of(variable) && outermost->source->language == CXX &&
           site->action == FREE && (outermost->kind == FUNCTION || outermost->kind == JUMP);
}

static char *plan_site(struct port *port, struct family *family, const struct site *site) {
    if (site->object->obstacle)
        return site->object->obstacle;
    if (is_automatic(site))
        return NULL;
    bool is_by_root = site->action == WRITE && site->ranks == 1 && !writes_slices(site);
    char *obstacle = is_by_root ? obstacle_before_exchange(port, site) : NULL;
    if (obstacle || is_covered(port, site, NULL))
        return obstacle;
    if (site->depth == 0)
        return "code without debug information changes it; build all of it with -g";
    if (site->action == MAP)
        return hls_format("%s maps it, and a single shares only what malloc gives",
                          place_of(site->frames[0]->first));
    if (site->action == RECEIVE)
        return obstacle_to_receive(site);
    if (writes_slices(site))
        return plan_slices(port, family, site);
    struct region *region = choose_region(port, site, &obstacle);
    if (!region)
        return obstacle
                   ?: hls_format("%s changes it where no single can name it",
                                 place_of(site->frames[0]->first));
    list_add_once(&port->singles, region);
    return NULL;
}

static bool have_same_target(const struct statement *one, const struct statement *other) {
    const struct token *left = one->first, *right = other->first;
    for (; left < one->end && right < other->end && strcmp(left->text, right->text) == 0;
         left++, right++)
        if (is(left, "="))
            return true;
    return false;
}

// The optimiser may make one store of those in both arms of an `if`.
static bool is_merged_with_slices(const struct port *port, const struct family *family,
                                  const struct token *mention) {
    const struct statement *branch = enclosing(mention->statement, BRANCH);
    if (!branch)
        return false;
    FOR_EACH (const struct site, site, *sites_through(port, branch))
        if (site->object->family == family && writes_slices(site) &&
            have_same_target(site->frames[0], mention->statement))
            return true;
    return false;
}

static bool is_accounted_for(const struct port *port, const struct family *family,
                             const struct token *mention) {
    FOR_EACH (const struct region, single, port->singles)
        if (holds(single->statement, mention) ||
            list_has(&single->reached, function_of(mention->statement)))
            return true;
    // The run knows only lines, and a loop may have its body on its own.
    const struct statement *line = statement_at(mention->statement->source, mention->line);
    FOR_EACH (const struct site, site,
              *sites_through(port, line && line->kind == LOOP ? line : mention->statement))
        if (site->object->family == family)
            return true;
    return is_merged_with_slices(port, family, mention);
}

static bool is_never_called(const struct statement *function) {
    return function->name && calls_of(function)->count == 0 && function->source->language == C &&
           !is(function->name, "main");
}

// The run misses other branches, and all writes to locals. One of those gets a single too, if the
// run shows how its function is called.
static char *plan_unseen_change(struct port *port, struct family *family, struct token *mention) {
    struct statement *function = function_of(mention->statement);
    const struct declaration *declaration = declaration_of(family->variable);
    if (use_of(mention) == MAY_CHANGE && owner_of(family->variable) && !declaration->is_static &&
        !declaration->is_pointer && !is_accounted_for(port, family, mention))
        return hls_format("%s may change it, and the run does not show writes to locals; make it "
                          "static and record again",
                          place_of(mention));
    if (!function || use_of(mention) <= MAY_CHANGE || is_accounted_for(port, family, mention) ||
        is_never_called(function) ||
        (mention == declaration->name && (declaration->is_static || !has_first_value(declaration))))
        return NULL;
    FOR_OWN_TOKENS (token, mention->statement)
        if (replicates(token) &&
            !has_word(token, mention->statement->end, "MPI_IN_PLACE mpi_in_place"))
            return NULL;
    FOR_EACH (const struct site, seen, *sites_through(port, function)) {
        if (seen->ranks < port->ranks && !is(function->name ?: function->first, "main"))
            continue;
        struct site site = {&port->objects[family->id], ALLOCATE, &mention->statement, .depth = 1};
        char *obstacle;
        struct region *region = choose_region(port, &site, &obstacle);
        if (!region)
            return obstacle ?: hls_format("no single fits at %s", place_of(mention));
        region->unseen = mention;
        list_add_once(&port->singles, region);
        return NULL;
    }
    return hls_format("%s may change it too, but the run did not come there; record one that does",
                      place_of(mention));
}

static char *plan_allocations(struct port *port, struct family *family) {
    char *obstacle = NULL;
    FOR_EACH (const struct site, site, port->sites)
        if (!obstacle && site->object->family == family && site->action == ALLOCATE)
            obstacle = plan_site(port, family, site);
    return obstacle;
}

static char *plan_changes(struct port *port, struct family *family) {
    bool explains_difference = false, is_stored = false;
    char *difference = NULL;
    FOR_EACH (const struct site, site, port->sites) {
        if (site->object->family != family)
            continue;
        char *obstacle = plan_site(port, family, site);
        if (obstacle)
            return obstacle;
        if (!site->has_same_past)
            difference = hls_format("the ranks had different values in it when they came to %s",
                                    site->depth ? place_of(site->frames[0]->first) : "write it");
        is_stored |= site->action == WRITE && site->object->converges;
        explains_difference |=
            writes_slices(site) || (site->action != RECEIVE && site->ranks < port->ranks);
    }
    return is_stored && !explains_difference
               ? "all ranks write all of it, and for a time with different values"
               : difference;
}

static char *obstacle_under_other_name(const struct port *port, const struct family *family,
                                       const struct token *name) {
    const struct statement *function = function_of(name->statement);
    if (!function || is_never_called(function) || is_accounted_for(port, family, name))
        return NULL;
    return hls_format("%s may change it through %s, which the run did not show", place_of(name),
                      name->text);
}

// Pointers that were seen to write other data there are taken to do only that.
static char *obstacle_in_aliases(const struct port *port, const struct family *family) {
    struct list aliases = aliases_of(family->variable, false);
    char *obstacle = NULL;
    FOR_EACH (const struct token, macro, family->variable->assigners)
        obstacle = obstacle ?: obstacle_under_other_name(port, family, macro);
    FOR_EACH (const struct variable, alias, aliases) {
        for (size_t i = 0; !alias->family && !obstacle && i < alias->mention_count; i++) {
            struct token *mention = alias->mentions[i];
            if (use_of(mention) > MAY_CHANGE && changes_through(mention) &&
                sites_through(port, mention->statement)->count == 0)
                obstacle = obstacle_under_other_name(port, family, mention);
        }
    }
    free(aliases.items);
    return obstacle;
}

static char *plan_unseen_changes(struct port *port, struct family *family) {
    char *obstacle = NULL;
    for (size_t i = 0; !obstacle && i < family->variable->mention_count; i++)
        obstacle = plan_unseen_change(port, family, family->variable->mentions[i]);
    return obstacle ?: obstacle_in_aliases(port, family);
}

// What a single allocates is shared, even a trifle, so its other changes need singles too. Returns
// whether there is any such object.
static bool adopt_objects(const struct port *port) {
    bool has_adopted = false;
    FOR_EACH (const struct region, single, port->singles) {
        FOR_EACH (struct object, object, single->adopted) {
            if (object->family && object->family->variable && !owner_of(object->family->variable))
                object->family->is_trifle = false;
            else
                object->family = ((const struct variable *)single->shared.items[0])->family;
            has_adopted = true;
        }
    }
    return has_adopted;
}

static bool is_within_another(const struct port *port, const struct region *region) {
    FOR_EACH (const struct region, single, port->singles)
        if (single != region && holds(single->statement, region->statement->first) &&
            single->statement->end >= region->statement->end)
            return true;
    return false;
}

static bool is_called_only_from_others(const struct port *port, const struct region *region) {
    FOR_EACH (const struct site, site, *sites_through(port, region->statement))
        if (is_shared(site->object->family) && !is_covered(port, site, region))
            return false;
    return !region->unseen;
}

static void drop_singles(struct port *port,
                         bool (*is_needless)(const struct port *, const struct region *)) {
    struct list *singles = &port->singles;
    for (size_t i = singles->count; i-- > 0;)
        if (is_needless(port, singles->items[i]))
            singles->items[i] = singles->items[--singles->count];
}

// Returns whether the plan stands.
static bool try_plan(struct port *port) {
    static char *(*const stages[])(struct port *, struct family *) = {
        plan_allocations, plan_changes, plan_unseen_changes};
    forget_judgements(port);
    port->singles.count = port->barrier_count = 0;
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        FOR_EACH (struct family, family, port->families) {
            char *obstacle = is_shared(family) ? stages[i](port, family) : NULL;
            if (obstacle) {
                family->obstacle = obstacle;
                return false;
            }
        }
        if (adopt_objects(port))
            return false;
    }
    return true;
}

void plan_port(struct port *port) {
    while (!try_plan(port))
        continue;
    drop_singles(port, is_within_another);
    drop_singles(port, is_called_only_from_others);
}
