// SPDX-License-Identifier: GPL-3.0-or-later
// Spells a plan as pragmas or Fortran's directives. Code is only ever added.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/edits.h"
#include "tools/hlsprof/patch/port.h"

#include <string.h>

// Of what is inserted at one place.
enum order {
    END_OF_DECLARATION,
    CLOSING,
    SAVE,
    SCOPE_DIRECTIVE,
    OPENING,
    BARRIER_DIRECTIVE,
    SINGLE_DIRECTIVE,
    CODE
};

enum {
    FORTRAN_WIDTH = 72
};

static char *indentation_of(const struct token *token) {
    const struct source *source = token->statement->source;
    const char *line = source->text + start_of_line(source, token->start);
    return hls_format("%.*s", (int)strspn(line, " \t"), line);
}

static char *directive(const struct statement *statement, const char *text) {
    if (!is_fortran_source(statement->source))
        return hls_format("#pragma hls %s", text);
    bool is_fixed = statement->source->language == FIXED_FORTRAN;
    const char *indentation = is_fixed ? "" : indentation_of(statement->first);
    size_t room = FORTRAN_WIDTH - strlen("!$hls& "), length = strlen(text);
    const char *blank = length > room ? memrchr(text, ' ', room) : NULL;
    if (!blank)
        return hls_format("%s!$hls %s", indentation, text);
    const char *rest = strstr(directive(statement, blank + 1), "!$hls") + strlen("!$hls");
    return hls_format("%1$s!$hls %3$.*2$s%4$s\n%1$s!$hls&%5$s", indentation, (int)(blank - text),
                      text, is_fixed ? "" : " &", rest);
}

static void insert_line_before(struct edits *edits, const struct token *token, enum order order,
                               const char *line) {
    const struct source *source = token->statement->source;
    size_t start = start_of_line(source, token->lead);
    if (start + strspn(source->text + start, " \t") >= token->lead)
        insert(edits, source, start, order, hls_format("%s\n", line));
    else
        insert(edits, source, token->lead, order,
               hls_format("\n%s\n%s", line, indentation_of(token)));
}

static void insert_line_after(struct edits *edits, const struct token *token, enum order order,
                              const char *line) {
    const struct source *source = token->statement->source;
    const char *text = source->text;
    bool is_fortran = is_fortran_source(source);
    const char *rest = text + token->end + strspn(text + token->end, " \t");
    while (!is_fortran && strncmp(rest, "/*", 2) == 0 && strstr(rest + 2, "*/")) {
        rest = strstr(rest + 2, "*/") + 2;
        rest += strspn(rest, " \t");
    }
    size_t next = start_of_next_line(source, rest - text);
    while (!is_fortran && next < source->size && next > 2 &&
           text[next - 2 - (text[next - 2] == '\r')] == '\\')
        next = start_of_next_line(source, next);
    if (token[1].start < next || text[next - 1] != '\n') {
        insert(edits, source, token->end, order, hls_format("\n%s\n", line));
        return;
    }
    // The end of an OpenMP construct belongs to its statement.
    while (is_fortran &&
           strncasecmp(text + next + strspn(text + next, " \tcC*!"), "$omp end", 8) == 0)
        next = start_of_next_line(source, next);
    insert(edits, source, next, order, hls_format("%s\n", line));
}

static char *text_of(const struct token *token) {
    return hls_format("%.*s", (int)(token->end - token->start),
                      token->statement->source->text + token->start);
}

static bool is_split(const struct port *port, const struct statement *statement) {
    FOR_EACH (const struct region, single, port->singles)
        if (single->statement == statement)
            return true;
    return false;
}

static void add_scope(const struct port *port, struct edits *edits, const struct family *family,
                      const struct declaration *declaration) {
    const struct statement *statement = declaration->statement;
    const char *name = text_of(declaration->name);
    bool is_concurrent = family->is_concurrent && !declaration->is_extern;
    char *line =
        directive(statement, hls_format("node(%s)%s", name, is_concurrent ? " concurrent" : ""));
    if (owner_of(family->variable) && !declaration->is_static) {
        if (is_fortran_source(statement->source))
            insert_line_after(edits, statement->end - 1, SAVE,
                              hls_format("%ssave %s", indentation_of(statement->first), name));
        else
            insert(edits, statement->source, statement->first->start, CODE, "static ");
    }
    if (is_split(port, statement))
        insert(edits, statement->source, declaration->name->end, SCOPE_DIRECTIVE,
               hls_format("\n%s", line));
    else
        insert_line_after(edits, statement->end - 1, SCOPE_DIRECTIVE, line);
}

static char *list_of(const struct list *variables, struct statement *statement) {
    char *text = NULL;
    FOR_EACH (const struct variable, variable, *variables)
        text = hls_format("%s%s%s", text ?: "", text ? ", " : "", spelling_at(variable, statement));
    return text;
}

static char *single_for(const struct region *region) {
    const char *copied = list_of(&region->copied, region->statement);
    return directive(region->statement,
                     hls_format("single(%s)%s%s", list_of(&region->shared, region->statement),
                                copied ? hls_format(" copyprivate(%s)", copied) : "",
                                region->is_local ? " local" : ""));
}

// "T x = value;" becomes "T x; x = value;", and "T x(n);" becomes "T x; x = decltype(x)(n);".
static void split_declaration(struct edits *edits, const struct region *region) {
    const struct statement *statement = region->statement;
    const struct declaration *declaration = statement->parent->declarations;
    while (declaration->statement != statement)
        declaration = declaration->next;
    const struct token *name = declaration->name;
    insert(edits, statement->source, name->end, END_OF_DECLARATION, ";");
    insert(edits, statement->source, name->end, SINGLE_DIRECTIVE,
           hls_format("\n%s\n%s%s%s", single_for(region), indentation_of(statement->first),
                      name->text,
                      is(name + 1, "(") ? hls_format(" = decltype(%s)", name->text) : ""));
}

// The body of an `if` or a loop must stay one statement.
static void add_braces(struct edits *edits, const struct statement *statement) {
    const struct statement *parent = statement->parent;
    if (is_fortran_source(statement->source) || (parent->kind != BRANCH && parent->kind != LOOP))
        return;
    insert(edits, statement->source, statement->first[-1].end, OPENING, " {");
    insert_line_after(edits, statement->end - 1, CLOSING,
                      hls_format("%s}", indentation_of(parent->first)));
}

// In Fortran, neighbours with the same directive and no clause make one region.
static bool continues(const struct port *port, const struct region *region, bool forwards) {
    FOR_EACH (const struct region, other, port->singles) {
        const struct statement *first = (forwards ? region : other)->statement;
        const struct statement *second = (forwards ? other : region)->statement;
        if (first->next == second && first->end == second->first &&
            first->first->conditional == second->first->conditional)
            return region->copied.count == 0 && strcmp(single_for(region), single_for(other)) == 0;
    }
    return false;
}

static void add_single(const struct port *port, struct edits *edits, const struct region *region) {
    const struct statement *statement = region->statement;
    bool is_fortran = is_fortran_source(statement->source);
    if (statement->kind == DECLARATION) {
        split_declaration(edits, region);
        return;
    }
    add_braces(edits, statement);
    if (!is_fortran || !continues(port, region, false))
        insert_line_before(edits, statement->first, SINGLE_DIRECTIVE, single_for(region));
    if (is_fortran && !continues(port, region, true))
        insert_line_after(edits, statement->end - 1, CLOSING, directive(statement, "end single"));
}

void add_directives(const struct port *port, struct edits *edits) {
    FOR_EACH (const struct family, family, port->families)
        for (size_t i = 0; is_shared(family) && i < family->variable->declaration_count; i++)
            if (!is_qualified(family->variable->declarations[i]))
                add_scope(port, edits, family, family->variable->declarations[i]);
    FOR_EACH (const struct region, single, port->singles)
        add_single(port, edits, single);
    for (const struct barrier *barrier = port->barriers;
         barrier < port->barriers + port->barrier_count; barrier++) {
        struct statement *statement = barrier->statement;
        add_braces(edits, statement);
        insert_line_before(
            edits, statement->first, BARRIER_DIRECTIVE,
            directive(statement,
                      hls_format("barrier(%s)", spelling_at(barrier->variable, statement))));
    }
    sort_edits(edits);
}
