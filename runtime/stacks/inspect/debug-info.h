// SPDX-License-Identifier: LGPL-3.0-or-later
// The front end to libdw, for the inspector and for hlsprof.
#pragma once

#include <elfutils/libdwfl.h>
#include <stdbool.h>

// At the addresses that it was linked for. The caller ends the session. libdw's functions take the
// NULL that stands for a file which cannot be read.
Dwfl_Module *open_module(const char *path, Dwfl **session);

struct source_line {
    const char *file; // NULL if it is not known.
    int number;
    Dwarf_Die *unit;
    Dwarf_Die *inlined; // The function that holds the line, or NULL for the one that has a symbol.
};

typedef void line_visitor(const struct source_line *line, void *context);

// Visits the line of the code at `offset`, and then that of each inlined call which led there.
void visit_lines(Dwfl_Module *module, Dwarf_Addr offset, line_visitor *visit, void *context);

// Whether the entry may hold functions and static variables.
bool is_scope(Dwarf_Die *entry);

// NULL unless the symbol is of C++. The caller frees it.
char *demangle_cxx(const char *symbol);

// For a symbol such as __mesh_MOD_cells, where "_MOD_" is, and else NULL.
const char *find_module_mark(const char *symbol);
