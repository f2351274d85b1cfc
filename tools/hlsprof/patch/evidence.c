// SPDX-License-Identifier: GPL-3.0-or-later
// Puts a run's call stacks in terms of the statements of its sources.
#include "runtime/job/tree.h"
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/patch/port.h"

#include <stdlib.h>
#include <string.h>

struct passage {
    const struct statement *statement;
    struct list sites;
};

char *place_of(const struct token *token) {
    const struct source *source = token->statement->source;
    return hls_format("%s:%d", source->name ?: source->path, token->line);
}

char *why_unread(const struct source *source) {
    return hls_format("the brackets or constructs of %s do not pair up, perhaps because of an #if",
                      source->name ?: source->path);
}

static int compare_passages(const void *left, const void *right) {
    return HLS_COMPARE((uintptr_t)((const struct passage *)left)->statement,
                       (uintptr_t)((const struct passage *)right)->statement);
}

const struct list *sites_through(const struct port *port, const struct statement *statement) {
    static const struct list none;
    const struct passage *passage =
        hls_find(&(struct passage){.statement = statement}, &port->passages, compare_passages);
    return passage ? &passage->sites : &none;
}

void add_site(struct port *port, struct site *site) {
    list_append(&port->sites, site);
    *APPEND(site->object->sites, site->object->site_count) = site;
    for (size_t i = 0; i < site->depth; i++) {
        for (struct statement *outer = site->frames[i]; outer; outer = outer->parent) {
            struct passage *passage =
                hls_find(&(struct passage){.statement = outer}, &port->passages, compare_passages);
            if (!passage) {
                passage = hls_allocate(1, sizeof *passage);
                passage->statement = outer;
                hls_insert(passage, &port->passages, compare_passages);
            }
            struct list *sites = &passage->sites;
            if (sites->count == 0 || sites->items[sites->count - 1] != site)
                list_append(sites, site);
        }
    }
}

static int compare_path_with_source(const void *path, const void *source) {
    return strcmp(path, (*(struct source *const *)source)->path);
}

// For a file that declares or changes the object.
static struct source *source_for(const struct program *program, const char *path,
                                 struct object *object) {
    struct source **found = path ? bsearch(path, program->sources, program->source_count,
                                           sizeof(struct source *), compare_path_with_source)
                                 : NULL;
    if (found && !(*found)->top)
        object->obstacle = why_unread(*found);
    return found ? *found : NULL;
}

// The variable of this name, less its qualifiers, that is declared at the line.
static struct variable *declared_at(const struct source *source, int line, const char *name) {
    const struct statement *statement = source ? statement_at(source, line) : NULL;
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    for (struct token *token = statement ? statement->first : NULL;
         statement && token < statement->end; token++)
        if (token->variable && declaration_of(token->variable) && is(token, name))
            return token->variable;
    return NULL;
}

static void read_objects(struct port *port, sqlite3 *run) {
    port->object_count = select_number(run, "SELECT max(id) + 1 FROM objects");
    port->objects = hls_allocate(port->object_count + 1, sizeof *port->objects);
    sqlite3_stmt *row = prepare(
        run, "SELECT id, iif(kind = 'heap', 'the heap from ', '') || label, kind = 'global', name,"
             "  file, line, EXISTS (SELECT * FROM frames f WHERE f.stack = o.stack AND depth = 0"
             "    AND (module GLOB '*/libc[.-]*' OR module GLOB '*/libgfortran.*'"
             "         OR module GLOB '*/libgomp.*' OR function GLOB 'std::basic_filebuf*')) "
             "FROM objects o JOIN labels ON object = id WHERE id >= 0");
    while (next_row(row)) {
        struct object *object = &port->objects[number_at(row, 0)];
        *object = (struct object){hls_format("%s", text_at(row, 1)), number_at(row, 2),
                                  .is_of_library = number_at(row, 6)};
        if (object->is_global)
            object->variable = declared_at(source_for(&port->program, text_at(row, 4), object),
                                           (int)number_at(row, 5), text_at(row, 3));
    }
}

static void read_frames(const struct port *port, struct site *site, sqlite3_stmt *frame) {
    while (next_row(frame)) {
        const struct source *source = source_for(&port->program, text_at(frame, 0), site->object);
        struct statement *statement =
            source ? statement_at(source, (int)number_at(frame, 1)) : NULL;
        if (statement)
            *APPEND(site->frames, site->depth) = statement;
    }
}

static void read_sites(struct port *port, sqlite3 *run) {
    sqlite3_stmt *frames =
        prepare(run, "SELECT file, line FROM frames WHERE stack = ? ORDER BY depth");
    sqlite3_stmt *row = prepare(
        run,
        "SELECT object, CASE action WHEN 'allocate' THEN ? WHEN 'map' THEN ? WHEN 'write' THEN ?"
        "  WHEN 'receive' THEN ? ELSE ? END, writes.stack, ranks, lowest_rank, rounds,"
        "  same_start, is_equal, (object, writes.stack) NOT IN disagreements "
        "FROM writes JOIN objects ON id = object "
        "WHERE NOT shared AND id >= 0 ORDER BY action, name, (SELECT json_group_array(offset) FROM "
        "frames f WHERE f.stack = writes.stack)");
    for (with(row, "iiiii", ALLOCATE, MAP, WRITE, RECEIVE, FREE); next_row(row);) {
        struct site *site = hls_allocate(1, sizeof *site);
        *site =
            (struct site){&port->objects[number_at(row, 0)], (enum action)number_at(row, 1),
                          .ranks = (int)number_at(row, 3),   .lowest_rank = (int)number_at(row, 4),
                          .rounds = (int)number_at(row, 5),  .has_same_start = number_at(row, 6)};
        site->has_same_past = number_at(row, 8);
        site->object->is_equal = number_at(row, 7);
        read_frames(port, site, with(frames, "l", number_at(row, 2)));
        add_site(port, site);
    }
}

// What ended unequal varies, and so does the variable that it was allocated for.
static void mark_unequal(const struct object *object) {
    for (size_t i = 0; i < object->site_count; i++) {
        const struct site *site = object->sites[i];
        struct variable *variable = object->variable;
        if (site->action == ALLOCATE && site->depth > 0 && !object->is_of_library)
            for (size_t k = 0; k < site->depth; k++)
                FOR_OWN_TOKENS (token, site->frames[k])
                    if (!variable && use_of(token) >= CHANGE && !is(token + 1, ". -> %") &&
                        (!owner_of(token->variable) || k + 1 == site->depth))
                        variable = token->variable;
        // One field of a structure, such as a timer, says nothing about the others.
        const struct declaration *declaration = variable ? declaration_of(variable) : NULL;
        if (declaration && !variable->family &&
            (declaration->is_arithmetic || declaration->is_array || !object->is_global))
            variable->variation = VARYING;
    }
}

// A number that was set up once and ended equal is a setting, however it came to the ranks.
static void mark_setting(const struct object *object) {
    const struct declaration *declaration =
        object->variable ? declaration_of(object->variable) : NULL;
    bool is_setting = declaration && declaration->is_arithmetic && !declaration->is_array &&
                      !declaration->is_pointer;
    for (size_t i = 0; i < object->site_count; i++)
        is_setting &= object->sites[i]->rounds <= 1 && object->sites[i]->has_same_past;
    if (is_setting)
        object->variable->is_setting = true;
}

// A variable that is to be shared is otherwise taken to be the same on all ranks.
static void mark_disagreement(const struct site *site) {
    struct family *family = site->object->family;
    if (family && family->variable && !site->has_same_past)
        family->variable->variation = VARYING;
}

void read_evidence(struct port *port, sqlite3 *run) {
    port->ranks = (int)select_number(run, "SELECT ranks FROM run");
    read_sources(&port->program, run);
    read_objects(port, run);
    read_sites(port, run);
    find_families(port, run);
    for (const struct object *object = port->objects; object < port->objects + port->object_count;
         object++)
        if (object->is_equal)
            mark_setting(object);
        else if (!object->family)
            mark_unequal(object);
    FOR_EACH (const struct site, site, port->sites)
        mark_disagreement(site);
    find_variation(&port->program);
}
