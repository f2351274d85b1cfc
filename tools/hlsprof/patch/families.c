// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the variable through which each equal object can be shared, and how a directive names it.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/port.h"

#include <string.h>

static bool is_main(const struct statement *function) {
    return !function->name || is(function->name, "main") || is(function->first, "program");
}

static const struct declaration *sole_declaration(const struct statement *statement) {
    const struct declaration *sole = NULL;
    for (const struct declaration *found = statement->parent->declarations; found;
         found = found->next) {
        if (found->statement == statement && sole)
            return NULL;
        sole = found->statement == statement ? found : sole;
    }
    return sole;
}

// What needs no constructor's arguments, and can be assigned.
static bool is_assignable(const struct declaration *declaration) {
    const struct token *first = declaration->statement->first, *name = declaration->name;
    return !has_word(first, name, "auto register constexpr & &&") &&
           !(declaration->is_pointer ? is(name - 1, "const") : declaration->is_constant) &&
           (declaration->statement->source->language == C || declaration->is_pointer ||
            declaration->is_arithmetic || has_word(first, name, "vector valarray map unique_ptr"));
}

bool can_split(const struct statement *statement) {
    const struct declaration *sole = sole_declaration(statement);
    if (!sole || sole->is_static || is_fortran_source(statement->source) || !is_assignable(sole))
        return false;
    // A class's arguments become those of a temporary.
    return is(sole->name + 1, "=") ? !is(sole->name + 2, "{")
                                   : is(sole->name + 1, "(") && !sole->is_pointer;
}

bool has_first_value(const struct declaration *local) {
    const struct token *next = local->name + 1;
    bool is_null = is(next, "=") && is(next + 1, "NULL 0 nullptr") && is(next + 2, ";");
    return !is_fortran_source(local->statement->source) && !is(next, ";") &&
           !(is_null && is_main(owner_of(local->variable)));
}

// Static storage changes nothing for it, if its function runs once at a time.
static bool can_be_static(const struct declaration *declaration) {
    const struct statement *statement = declaration->statement;
    const struct statement *function = owner_of(declaration->variable);
    if (declaration->position > 0 || statement->kind != DECLARATION ||
        enclosing(statement->parent, LOOP) || is_recursive(function))
        return false;
    if (is_fortran_source(statement->source))
        return is_main(function);
    // Elsewhere a destructor would come too late.
    if (!is_main(function) && !declaration->is_pointer && statement->source->language != C)
        return false;
    return sole_declaration(statement) && (!has_first_value(declaration) || can_split(statement));
}

// The outermost local that the allocating calls hand the block to.
static struct variable *local_holder(const struct site *site) {
    for (size_t i = site->depth; i-- > 0;) {
        FOR_OWN_TOKENS (token, site->frames[i]) {
            struct variable *local = token->variable;
            const struct declaration *declaration = local ? declaration_of(local) : NULL;
            if (declaration && owner_of(local) && use_of(token) != READ &&
                (declaration->is_pointer || !declaration->is_arithmetic ||
                 is(declaration->name - 1, "> >>")))
                return local;
        }
        if (enclosing(site->frames[i], LOOP))
            break;
    }
    return NULL;
}

static struct variable *holder_of(const struct object *object) {
    for (size_t i = 0; i < object->site_count; i++)
        if (object->sites[i]->action == ALLOCATE)
            return local_holder(object->sites[i]);
    return NULL;
}

static char *obstacle_in_declarations(const struct variable *variable) {
    const struct declaration *definition = NULL;
    if (variable->unread_source)
        return why_unread(variable->unread_source);
    for (size_t i = 0; i < variable->declaration_count; i++) {
        const struct declaration *found = variable->declarations[i];
        const struct statement *statement = found->statement;
        const char *place = place_of(found->name);
        if (!statement->source->name)
            return hls_format("%s is outside this folder; run the command in one above it", place);
        if (has_word(statement->first, found->name, "thread_local _Thread_local __thread class") &&
            !is(statement->first, "template"))
            return hls_format("what is declared at %s cannot be HLS", place);
        if (owner_of(variable) && !found->is_static && !can_be_static(found))
            return hls_format("only the local variable at %s leads to it, and that cannot simply "
                              "be static; keep it in a global",
                              place);
        if (found->is_extern || is_qualified(found))
            continue;
        if (definition)
            return hls_format("the variables at %s and %s have the same name; rename one",
                              place_of(definition->name), place);
        definition = found;
    }
    return NULL;
}

static struct family *new_family(struct port *port, int64_t id, const char *label) {
    struct family *family = hls_allocate(1, sizeof *family);
    *family = (struct family){.id = id, .label = hls_format("%s", label)};
    list_append(&port->families, family);
    return family;
}

static char *why_no_variable(const struct object *object) {
    if (object->obstacle)
        return object->obstacle;
    if (!object->is_global)
        return "no variable was found that leads only to equal data; keep it in a global, and if "
               "the optimiser removes that, record a build with -O0";
    if (*object->label == '/')
        return "it is a COMMON block; put the directive beside each of its declarations";
    return "its declaration was not found; it needs a source that was built with -g";
}

// `holder` is the global that leads to the object, or NULL.
__attribute__((nonnull(2))) static struct family *
family_for(struct port *port, struct object *object, struct object *holder) {
    if (holder && holder->family)
        return holder->family;
    struct variable *variable = holder ? holder->variable : holder_of(object);
    if (variable && variable->family)
        return variable->family;
    struct family *family = new_family(port, object - port->objects,
                                       holder     ? holder->label
                                       : variable ? variable->name
                                                  : object->label);
    if (holder)
        holder->family = family;
    family->variable = variable;
    if (variable)
        variable->family = family;
    family->obstacle =
        variable ? obstacle_in_declarations(variable) : why_no_variable(holder ?: object);
    return family;
}

void find_families(struct port *port, sqlite3 *run) {
    sqlite3_stmt *regroup = prepare(run, "UPDATE members SET family = ? WHERE object = ?");
    sqlite3_stmt *twin =
        prepare(run, "SELECT twin FROM twins JOIN objects ON id = twin WHERE object = ?");
    sqlite3_stmt *row =
        prepare(run, "SELECT object, iif(o.kind = 'global', object, v.id), verdict = 'converges' "
                     "FROM sharing JOIN objects o ON o.id = object"
                     "  LEFT JOIN objects v ON v.id = variable "
                     "WHERE verdict != 'parts' ORDER BY saved DESC, object");
    while (next_row(row)) {
        struct object *object = &port->objects[number_at(row, 0)];
        struct family *family = object->family =
            family_for(port, object, text_at(row, 1) ? &port->objects[number_at(row, 1)] : NULL);
        object->converges = number_at(row, 2);
        next_row(with(regroup, "ll", family->id, number_at(row, 0)));
        for (with(twin, "l", number_at(row, 0)); next_row(twin);)
            port->objects[number_at(twin, 0)].family = family;
    }
    for (row = prepare(run, "SELECT family FROM families WHERE is_trifle AND NOT is_partial");
         next_row(row);)
        port->objects[number_at(row, 0)].family->is_trifle = true;
}

static char *spelling_of(const struct token *mention) {
    const struct source *source = mention->statement->source;
    const struct token *first = mention;
    if (mention->start + strlen(mention->text) != mention->end) // It goes on in the next line.
        return hls_format("%s", mention->text);
    while (!is_fortran_source(source) && is(first - 1, "::") && first[-2].kind == WORD)
        first -= 2;
    if (is(first - 1, "::") && is(first - 2, "> >>")) // A pragma takes no template arguments.
        return NULL;
    return hls_format("%.*s", (int)(mention->end - first->start), source->text + first->start);
}

char *spelling_at(const struct variable *variable, struct statement *statement) {
    const struct declaration *declaration = declaration_of(variable);
    if (declaration && declaration->statement == statement)
        return spelling_of(declaration->name);
    if (variable_named(variable->name, statement->first) != variable)
        return NULL;
    const struct token *mention =
        mention_in(statement, variable) ?: mention_in(function_of(statement), variable);
    if (mention)
        return spelling_of(mention);
    for (size_t i = 0; declaration && i < variable->declaration_count; i++) {
        declaration = variable->declarations[i];
        if (holds(declaration->statement->parent, statement->first) &&
            declaration->name < statement->first)
            return spelling_of(declaration->name);
    }
    return NULL;
}
