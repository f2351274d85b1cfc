// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/stacks/inspect/debug-info.h"

#include <dwarf.h>
#include <string.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct search {
    Dwarf_Addr address;
    Dwarf_Files *files;
    struct source_line line;
    line_visitor *visit;
    void *context;
};

Dwfl_Module *open_module(const char *path, Dwfl **session) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(*session, path, path, -1, 0, true);
    dwfl_report_end(*session, NULL, NULL);
    return module;
}

bool is_scope(Dwarf_Die *entry) {
    int tag = dwarf_tag(entry);
    return tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
           tag == DW_TAG_module;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &number);
    return number;
}

static void leave_call(struct search *search, Dwarf_Die *call) {
    search->line.inlined = call;
    search->visit(&search->line, search->context);
    search->line.inlined = NULL;
    search->line.file = dwarf_filesrc(search->files, number_of(call, DW_AT_call_file), NULL, NULL);
    search->line.number = (int)number_of(call, DW_AT_call_line);
}

// Returns whether the address is in `parent`. dwarf_getscopes would miss nested functions, those of
// Fortran's modules, and all that is inlined at link time. Only a class within a function, such as
// a lambda's, holds the code of its members.
static bool leave_inlined_calls(struct search *search, Dwarf_Die *parent, bool is_in_function) {
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        bool is_inlined = tag == DW_TAG_inlined_subroutine;
        bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        bool is_here = (is_inlined || is_scope(&entry)) && dwarf_haspc(&entry, search->address) > 0;
        bool is_deeper =
            (is_here || is_scope(&entry) || (is_class && is_in_function)) &&
            leave_inlined_calls(search, &entry, is_in_function || tag == DW_TAG_subprogram);
        if (is_here && is_inlined)
            leave_call(search, &entry);
        if (is_here || is_deeper)
            return true;
    }
    return false;
}

void visit_lines(Dwfl_Module *module, Dwarf_Addr offset, line_visitor *visit, void *context) {
    Dwarf_Addr bias = 0;
    struct source_line line = {.unit = dwfl_module_addrdie(module, offset, &bias)};
    // libdw gives code without lines, such as the C library's start files, to the unit before it.
    if (line.unit && dwarf_haspc(line.unit, offset - bias) > 0)
        line.file =
            dwfl_lineinfo(dwfl_module_getsrc(module, offset), NULL, &line.number, NULL, NULL, NULL);
    struct search search = {offset - bias, NULL, line, visit, context};
    if (line.file && line.unit && dwarf_getsrcfiles(line.unit, &search.files, NULL) == 0)
        leave_inlined_calls(&search, line.unit, false);
    visit(&search.line, context);
}

char *demangle_cxx(const char *symbol) {
    return strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
}

const char *find_module_mark(const char *symbol) {
    return strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
}
