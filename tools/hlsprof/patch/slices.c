// SPDX-License-Identifier: GPL-3.0-or-later
// Data that each rank fills a slice of, and that a collective then completes. It is `concurrent`,
// and its code stays as it is.
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/patch/port.h"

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

static const struct token *collective_of(const struct site *site) {
    for (size_t i = 0; i < site->depth; i++)
        FOR_OWN_TOKENS (token, site->frames[i])
            if (communicates(token))
                return replicates(token) ? token : NULL;
    return NULL;
}

char *obstacle_to_receive(const struct site *site) {
    const struct token *call = collective_of(site);
    const char *place = place_of(site->frames[0]->first);
    if (!call)
        return hls_format(
            "%s receives into it, and not by a blocking broadcast, allgather or allreduce", place);
    if (is(call, REDUCTIONS) && undergoes(site->object, WRITE) &&
        has_word(call, call[1].match, "MPI_IN_PLACE mpi_in_place"))
        return hls_format(
            "%s reduces the ranks' own values in it; that can be shared only if their "
            "parts never overlap, which the run does not show",
            place);
    return NULL;
}

static bool has_read(const struct statement *statement, const struct variable *variable) {
    for (struct token *token = statement->first; token < statement->end; token++) {
        if (is(token, "sizeof size lbound ubound") && is(token + 1, "("))
            token = token[1].match;
        bool asks_size = is(token - 1, "sizeof") || (is(token + 1, ".") && is(token + 2, "size"));
        if (token->variable == variable && !asks_size && use_of(token) <= MAY_CHANGE)
            return true;
    }
    return false;
}

// Itself, or in a function that it calls. Updating an element does not count.
static bool reads(struct port *port, struct statement *statement, const struct variable *variable) {
    FOR_EACH (const struct statement, function, judge(port, statement)->reached)
        if (has_read(function, variable))
            return true;
    return has_read(statement, variable);
}

// Until the exchange a rank sees its own old values in the other slices, and shared it would not.
static const struct statement *reader_before_exchange(struct port *port, const struct site *site,
                                                      size_t frame, struct statement *filling) {
    const struct variable *variable = site->object->family->variable;
    for (struct statement *done = filling; done;) {
        for (struct statement *next = done->next;
             next && next->kind < FUNCTION && done->parent->kind != BRANCH; next = next->next) {
            if (judge(port, next)->communicates)
                return NULL;
            if (reads(port, next, variable))
                return next;
        }
        done = done->parent->kind < FUNCTION ? done->parent
               : ++frame < site->depth       ? site->frames[frame]
                                             : NULL;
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
    bool is_exchanged = false, is_refilled = site->rounds > 1;
    FOR_EACH (const struct site, other, port->sites) {
        if (other->object->family != family)
            continue;
        const struct token *call = other->action == RECEIVE ? collective_of(other) : NULL;
        is_exchanged |= call && !is(call, REDUCTIONS);
        is_refilled |= other != site && other->object == site->object && other->action == WRITE;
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
    struct token *mention = mention_in(filling, family->variable);
    for (struct statement *outer = filling->parent;
         outer->kind < FUNCTION && !judge(port, outer)->communicates; outer = outer->parent)
        if (outer->kind == LOOP || varying_token(outer))
            filling = outer;
    bool is_handed_whole = frame > 0 && is(mention + 1, ", )");
    if (is_refilled && (is_handed_whole || reads(port, filling, family->variable)))
        return hls_format("while %s writes a rank's part, it may read the parts of others", place);
    const struct statement *reader = reader_before_exchange(port, site, frame, filling);
    if (reader)
        return hls_format("%s uses it before the ranks have exchanged their parts",
                          place_of(reader->first));
    family->is_concurrent = true;
    return is_refilled ? add_barrier(port, filling, family->variable) : NULL;
}
