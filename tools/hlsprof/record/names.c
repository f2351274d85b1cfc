// SPDX-License-Identifier: GPL-3.0-or-later
// Turns frames into functions and lines.
#include "runtime/job/memory.h"
#include "runtime/stacks/owners.h"
#include "tools/hlsprof/record/record.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct frame {
    sqlite3_stmt *insert;
    int64_t id;
    const char *function;
    int depth;
};

char *demangle(const char *symbol) {
    const char *mark = find_module_mark(symbol);
    if (mark)
        symbol = mark + strlen("_MOD_"); // It is of a Fortran module.
    // GCC numbers static variables and variants of functions, as in "table.0".
    return demangle_cxx(symbol) ?: hls_format("%.*s", (int)strcspn(symbol, ".@"), symbol);
}

static void demangle_in_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const char *symbol = (const char *)sqlite3_value_text(*arguments);
    sqlite3_result_text(call, symbol ? demangle(symbol) : NULL, -1, free);
}

// is_system(module, file), of which either may be NULL.
static void is_system_in_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const char *module = (const char *)sqlite3_value_text(arguments[0]);
    const char *file = (const char *)sqlite3_value_text(arguments[1]);
    sqlite3_result_int(call, hls_owner_of(module ?: "") != HLS_OF_USER ||
                                 hls_is_system_header(file ?: ""));
}

char *source_path(Dwarf_Die *unit, const char *file) {
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (!file)
        return NULL;
    char *path =
        *file == '/' || !folder ? hls_format("%s", file) : hls_format("%s/%s", folder, file);
    char *direct = strstr(path, "./") ? realpath(path, NULL) : NULL;
    if (direct)
        free(path);
    return direct ?: path;
}

static void add_line(const struct source_line *line, void *context) {
    struct frame *frame = context;
    const char *function = line->inlined ? dwarf_diename(line->inlined) : frame->function;
    char *file = source_path(line->unit, line->file);
    next_row(with(frame->insert, "lissii", frame->id, frame->depth++, function, file, line->number,
                  is_fortran(line->unit)));
    free(file);
}

// dwfl_module_addrname would read all symbols for each frame.
static void import_functions(sqlite3 *run, Dwfl_Module *module, int64_t base) {
    sqlite3_stmt *insert =
        prepare(run, "INSERT OR REPLACE INTO functions VALUES (?1, ?1 + ?2, ?3)");
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr offset;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &offset, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
            next_row(with(insert, "lls", base + offset, symbol.st_size, name));
    }
    sqlite3_finalize(insert);
}

static void note_missing_lines(sqlite3 *run, Dwfl_Module *module, const char *path) {
    Dwarf_Addr bias;
    if (dwfl_module_getdwarf(module, &bias))
        return;
    next_row(with(prepare(run, "INSERT OR IGNORE INTO notes VALUES (basename(?) || ' has no debug "
                               "information, so objects go by their symbols; build it with -g and "
                               "do not strip it')"),
                  "s", path));
}

void look_up_names(sqlite3 *run) {
    sqlite3_create_function(run, "demangle", 1, SQLITE_UTF8, NULL, demangle_in_sql, NULL, NULL);
    sqlite3_create_function(run, "is_system", 2, SQLITE_UTF8, NULL, is_system_in_sql, NULL, NULL);
    sqlite3_stmt *insert = prepare(
        run, "INSERT INTO source_lines VALUES (?, ?, ?, ?4, iif(?4 IS NULL, NULL, ?5), ?6)");
    sqlite3_stmt *frames = prepare(
        run, "SELECT frame, (SELECT iif(frame < stop, demangle(symbol), NULL) FROM functions"
             "  WHERE start <= frame ORDER BY start DESC LIMIT 1) "
             "FROM (SELECT DISTINCT frame FROM wanted_frames WHERE frame >> 48 = ?)");
    sqlite3_stmt *modules =
        prepare(run, "SELECT id, path, is_program, id IN (SELECT frame >> 48 FROM wanted_globals),"
                     "  id IN (SELECT frame >> 48 FROM wanted_frames) FROM raw_modules");
    while (next_row(modules)) {
        const char *path = text_at(modules, 1);
        int64_t id = number_at(modules, 0), base = id << RAW_OFFSET_BITS;
        Dwfl *session;
        Dwfl_Module *module = open_module(path, &session);
        if (number_at(modules, 4))
            import_functions(run, module, base);
        for (with(frames, "l", id); next_row(frames);) {
            show_progress("looking up source lines");
            struct frame frame = {insert, number_at(frames, 0), text_at(frames, 1), 0};
            visit_lines(module, frame.id - base, add_line, &frame);
        }
        if (number_at(modules, 3))
            import_declarations(run, module, base);
        if (number_at(modules, 2))
            note_missing_lines(run, module, path);
        dwfl_end(session);
    }
}

static void add_sources(sqlite3_stmt *insert, Dwarf_Die *unit) {
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(unit, &files, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        char *path = source_path(unit, dwarf_filesrc(files, i, NULL, NULL));
        if (path && !hls_is_system_header(path) && access(path, F_OK) == 0)
            next_row(with(insert, "s", path));
        free(path);
    }
}

void import_sources(sqlite3 *run) {
    sqlite3_stmt *insert = prepare(run, "INSERT OR IGNORE INTO sources VALUES (?)");
    for (sqlite3_stmt *row = prepare(run, "SELECT path FROM raw_modules WHERE is_users");
         next_row(row);) {
        Dwfl *session;
        Dwfl_Module *module = open_module(text_at(row, 0), &session);
        Dwarf_Addr bias;
        for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
            show_progress("listing the sources");
            add_sources(insert, unit);
        }
        dwfl_end(session);
    }
}
