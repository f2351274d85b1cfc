// SPDX-License-Identifier: GPL-3.0-or-later
// Turns frames into functions and lines.
#include "runtime/job/memory.h"
#include "tools/hlsprof/record/record.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct place {
    sqlite3_stmt *insert;
    Dwarf_Die *unit;
    int64_t frame;
    int depth;
    const char *file;
    int line;
};

char *demangle(const char *symbol) {
    const char *mark = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
    if (mark)
        symbol = mark + strlen("_MOD_"); // It is of a Fortran module.
    char *readable =
        strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    // GCC numbers static variables and clones of functions, as in "table.0".
    return readable ?: hls_format("%.*s", (int)strcspn(symbol, ".@"), symbol);
}

static void demangle_in_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const char *symbol = (const char *)sqlite3_value_text(*arguments);
    sqlite3_result_text(call, symbol ? demangle(symbol) : NULL, -1, free);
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

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

static void add_place(struct place *place, const char *function) {
    char *file = source_path(place->unit, place->file);
    next_row(with(place->insert, "lissii", place->frame, place->depth++, function, file,
                  place->line, is_fortran(place->unit)));
    free(file);
}

// Adds a place for each function that was inlined at the address, and leaves `place` at the
// outermost of their calls. Returns whether the address is in `parent`. dwarf_getscopes would miss
// nested functions, and all that is inlined at link time.
static bool leave_inlined(struct place *place, Dwarf_Die *parent, Dwarf_Addr address) {
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        bool is_inlined = dwarf_tag(&entry) == DW_TAG_inlined_subroutine;
        bool is_here = (is_inlined || is_scope(&entry)) && dwarf_haspc(&entry, address) > 0;
        bool is_deeper = (is_here || is_scope(&entry)) && leave_inlined(place, &entry, address);
        Dwarf_Files *files;
        if (is_here && is_inlined && dwarf_getsrcfiles(place->unit, &files, NULL) == 0) {
            add_place(place, dwarf_diename(&entry));
            place->file = dwarf_filesrc(files, number_of(&entry, DW_AT_call_file), NULL, NULL);
            place->line = (int)number_of(&entry, DW_AT_call_line);
        }
        if (is_here || is_deeper)
            return true;
    }
    return false;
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

static void look_up_frame(sqlite3_stmt *insert, Dwfl_Module *module, int64_t frame, int64_t base,
                          const char *function) {
    Dwarf_Addr offset = frame - base, bias;
    struct place place = {insert, dwfl_module_addrdie(module, offset, &bias), .frame = frame};
    Dwfl_Line *row = dwfl_module_getsrc(module, offset);
    if (row && place.unit) {
        place.file = dwfl_lineinfo(row, NULL, &place.line, NULL, NULL, NULL);
        leave_inlined(&place, place.unit, offset - bias);
    }
    add_place(&place, function);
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

Dwfl_Module *open_module(const char *path, Dwfl **session) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(*session, path, path, -1, 0, true);
    dwfl_report_end(*session, NULL, NULL);
    return module;
}

void look_up_names(sqlite3 *run) {
    sqlite3_create_function(run, "demangle", 1, SQLITE_UTF8, NULL, demangle_in_sql, NULL, NULL);
    sqlite3_stmt *insert =
        prepare(run, "INSERT INTO places VALUES (?, ?, ?, ?4, iif(?4 IS NULL, NULL, ?5), ?6)");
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
            look_up_frame(insert, module, number_at(frames, 0), base, text_at(frames, 1));
        }
        if (number_at(modules, 3))
            import_declarations(run, module, base);
        if (number_at(modules, 2))
            note_missing_lines(run, module, path);
        dwfl_end(session);
    }
}
