// SPDX-License-Identifier: GPL-3.0-or-later
// Finds where variables are declared. Debug information has no index from address to variable, so
// this walks all of it.
#include "tools/hlsprof/record/record.h"

#include <dwarf.h>
#include <stdlib.h>

struct walk {
    sqlite3_stmt *insert;
    int64_t base;
    Dwarf_Die *unit;
};

bool is_fortran(Dwarf_Die *unit) {
    int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

// `entry` is the variable, or the common block that it is in. An HLS variable is located through
// its descriptor, which stands for it here as in the collector.
static void add_variable(const struct walk *walk, Dwarf_Die *variable, Dwarf_Die *entry) {
    const char *form = dwarf_tag(entry) == DW_TAG_common_block ? "/%s/" : "%s";
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(variable, DW_AT_location, &attribute) ||
        dwarf_getlocation(&attribute, &steps, &count) != 0 || count == 0 ||
        steps->atom != DW_OP_addr || (count > 1 && steps[1].atom != DW_OP_deref) ||
        !dwarf_diename(entry))
        return;
    int line = 0;
    dwarf_decl_line(entry, &line);
    char *file = source_path(walk->unit, dwarf_decl_file(entry));
    next_row(with(walk->insert, "lsssii", walk->base + steps->number, form, dwarf_diename(entry),
                  file, line, is_fortran(walk->unit)));
    free(file);
}

static void walk_children(const struct walk *walk, Dwarf_Die *parent) {
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_variable)
            add_variable(walk, &entry, dwarf_tag(parent) == DW_TAG_common_block ? parent : &entry);
        else if (tag == DW_TAG_common_block || is_scope(&entry))
            walk_children(walk, &entry);
    }
}

void import_declarations(sqlite3 *run, Dwfl_Module *module, int64_t base) {
    struct walk walk = {
        prepare(run, "INSERT OR IGNORE INTO declarations VALUES (?, printf(?, ?), ?, ?, ?)"), base,
        NULL};
    Dwarf_Addr bias;
    while ((walk.unit = dwfl_module_nextcu(module, walk.unit, &bias))) {
        show_progress("looking up declarations");
        walk_children(&walk, walk.unit);
    }
    sqlite3_finalize(walk.insert);
}
