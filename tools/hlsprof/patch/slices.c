// SPDX-License-Identifier: GPL-3.0-or-later
// Data that each rank fills a slice of, and that a collective then completes. It is `concurrent`,
// and its code stays as it is.
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/patch/port.h"

#include <stdlib.h>

#define REDUCTIONS "MPI_Allreduce mpi_allreduce"

static bool undergoes(const struct object *object, enum action action) {
    for (size_t i = 0; i < object->site_count; i++)
        if (object->sites[i]->action == action)
            return true;
    return false;
}

// With no exchange, a different start is that of whichever thread came first.
static bool starts_apart(const struct site *site) {
    return site->action == WRITE && site->depth > 0 && site->ranks > 1 && !site->has_same_start &&
           undergoes(site->object, RECEIVE);
}

bool writes_slices(const struct site *site) {
    // A special case in such a loop may fall to one rank alone.
    const struct statement *loop =
        site->action == WRITE && site->depth > 0 ? enclosing(site->frames[0], LOOP) : NULL;
    for (size_t i = 0; loop && i < site->object->site_count; i++) {
        const struct site *other = site->object->sites[i];
        if (other->ranks > site->ranks && starts_apart(other) &&
            enclosing(other->frames[0], LOOP) == loop)
            return true;
    }
    return starts_apart(site);
}

static struct token *collective_of(const struct site *site) {
    for (size_t i = 0; i < site->depth; i++)
        FOR_OWN_TOKENS (token, site->frames[i])
            if (communicates(token))
                return replicates(token) ? token : NULL;
    return NULL;
}

char *obstacle_to_receive(const struct site *site) {
    struct token *call = collective_of(site);
    const char *place = place_of(site->frames[0]->first);
    if (!call)
        return hls_format(
            "%s receives into it, and not by a blocking broadcast, allgather or allreduce", place);
    if (variation_of_outputs(call) != UNIFORM)
        return hls_format("%s receives into it on a communicator that may not have all ranks",
                          place);
    if (may_reduce_in_place(call) && undergoes(site->object, WRITE))
        return hls_format(
            "%s reduces the ranks' own values in it; that can be shared only if their "
            "parts never overlap, which the run does not show",
            place);
    return NULL;
}

// Whether only the pointer or the size is of interest.
static bool leaves_contents_unread(const struct token *mention) {
    return is(mention - 1, "sizeof !") || is(mention + 1, "== !=") ||
           (is(mention + 1, ".") && is(mention + 2, "size empty"));
}

// What only the root does is left out: it sees its own data either way. So is handing the data to
// a function, whose parameter is among the names.
static bool has_read(struct statement *statement, const struct list *names, bool spares_root) {
    struct statement *root_arm = NULL;
    if (spares_root)
        tests_for_root(statement, &root_arm);
    FOR_OWN_TOKENS (token, statement) {
        if (statement->kind == FUNCTION ||
            (statement->kind == DECLARATION && is_fortran_source(statement->source)))
            break;
        if (replicates(token) && !is(token, REDUCTIONS))
            break;
        if (is(token, "sizeof size lbound ubound allocated") && is(token + 1, "("))
            token = token[1].match;
        int position;
        struct token *call =
            is(token - 1, "( ,") && is(token + 1, ", )") ? call_around(token, &position) : NULL;
        bool is_handed_on = call && callee_of(call) && callee_of(call)->function_count > 0;
        if (list_has(names, token->variable) && !leaves_contents_unread(token) && !is_handed_on &&
            use_of(token) <= MAY_CHANGE)
            return true;
    }
    for (struct statement *child = statement->children; child; child = child->next)
        if (child != root_arm && has_read(child, names, spares_root))
            return true;
    return false;
}

// Itself, or in a function that it calls. Updating an element does not count.
static bool reads(struct port *port, struct statement *statement, const struct variable *variable,
                  bool spares_root) {
    struct statement *root_arm;
    if (spares_root && tests_for_root(statement, &root_arm) && root_arm &&
        !statement->children->next)
        return false;
    struct list names = aliases_of(variable, true);
    bool does = has_read(statement, &names, spares_root);
    FOR_EACH (struct statement, function, judge(port, statement)->reached)
        does = does || has_read(function, &names, spares_root);
    free(names.items);
    return does;
}

static bool has_action(const struct port *port, const struct statement *statement,
                       const struct family *family, enum action action) {
    FOR_EACH (const struct site, site, *sites_through(port, statement))
        if (site->action == action && site->object->family == family)
            return true;
    return false;
}

// Until the exchange a rank sees its own old values where others have written, and shared it would
// not. The exchange may take several calls.
static char *obstacle_after(struct port *port, const struct site *site, size_t frame,
                            struct statement *filling, bool spares_root) {
    const struct family *family = site->object->family;
    const struct statement *reader = NULL;
    bool has_begun = false;
    for (struct statement *done = filling; done;) {
        for (struct statement *next = done->next;
             next && next->kind < FUNCTION && done->parent->kind != BRANCH; next = next->next) {
            bool exchanges = has_action(port, next, family, RECEIVE);
            if (has_begun && has_action(port, next, family, WRITE))
                return NULL;
            if (!reader && (!exchanges || next->kind == LOOP) &&
                reads(port, next, family->variable, spares_root))
                reader = next;
            if (reader && (exchanges || !has_begun))
                return hls_format("%s uses it before the ranks have exchanged what they wrote",
                                  place_of(reader->first));
            has_begun |= exchanges;
        }
        done = done->parent && done->parent->kind < FUNCTION ? done->parent
               : ++frame < site->depth                       ? site->frames[frame]
                                                             : NULL;
    }
    return NULL;
}

char *obstacle_before_exchange(struct port *port, const struct site *site) {
    // Within the root's branch nobody else reads, so the search begins after the outermost one.
    for (size_t frame = site->depth; frame-- > 0;) {
        struct statement *branch = NULL, *root_arm;
        for (struct statement *outer = site->frames[frame]; outer->kind < FUNCTION;
             outer = outer->parent)
            branch = tests_for_root(outer, &root_arm) ? outer : branch;
        if (branch)
            return obstacle_after(port, site, frame, branch, true);
    }
    return NULL;
}

static char *add_barrier(struct port *port, struct statement *statement,
                         struct variable *variable) {
    for (size_t i = 0; i < port->barrier_count; i++)
        if (port->barriers[i].statement == statement)
            return NULL;
    *APPEND(port->barriers, port->barrier_count) = (struct barrier){statement, variable};
    if (!spelling_at(variable, statement))
        return hls_format("a barrier at %s could not name it", place_of(statement->first));
    return obstacle_to_directive(port, statement);
}

char *plan_slices(struct port *port, struct family *family, const struct site *site) {
    const char *place = place_of(site->frames[0]->first);
    bool is_exchanged = false;
    FOR_EACH (const struct site, other, port->sites) {
        if (other->object->family != family)
            continue;
        const struct token *call = other->action == RECEIVE ? collective_of(other) : NULL;
        is_exchanged |= call && !is(call, REDUCTIONS);
    }
    if (!is_exchanged)
        return hls_format(
            "the ranks begin to write it at different places at %s, and no broadcast or "
            "allgather shows that their parts are separate",
            place);
    size_t frame = 0;
    while (frame < site->depth &&
           !(function_of(site->frames[frame]) && mention_in(site->frames[frame], family->variable)))
        frame++;
    if (frame == site->depth)
        return hls_format("%s writes parts of it under another name", place);
    struct statement *filling = site->frames[frame];
    for (struct statement *outer = filling->parent;
         outer->kind < FUNCTION && !judge(port, outer)->communicates; outer = outer->parent)
        if (outer->kind == LOOP || varying_token(outer))
            filling = outer;
    if (reads(port, filling, family->variable, false))
        return hls_format("while %s writes a rank's part, it may read the parts of others", place);
    family->is_concurrent = true;
    return obstacle_after(port, site, frame, filling, false)
               ?: add_barrier(port, filling, family->variable);
}
