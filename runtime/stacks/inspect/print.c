// SPDX-License-Identifier: LGPL-3.0-or-later
// Code from a system header, such as a fortified memcpy, goes by its caller's line. A file goes by
// its base name, but outside a backtrace a system header by its path, which tells the job to try
// the next frame.
#include "runtime/stacks/inspect/inspect.h"
#include "runtime/stacks/owners.h"

#include <ctype.h>
#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct printing {
    bool is_backtrace;
    const char *module;
    const char *symbol;
    GElf_Off offset; // From the symbol, if there is one.
};

static const char *name_of(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute))
               ?: dwarf_diename(function) ?: "?";
}

// gfortran writes a `main` of its own, which calls the program's.
static bool is_fortran_start(const char *function, const char *file) {
    const char *suffix = strrchr(file, '.');
    return function && strcmp(function, "main") == 0 && suffix && tolower(suffix[1]) == 'f';
}

static void print_line(const struct source_line *line, void *context) {
    static int frames;
    struct printing *printing = context;
    bool is_header = line->file && hls_is_system_header(line->file);
    if (line->inlined && (is_header || !line->file))
        return;
    if (printing->is_backtrace)
        printf("  #%d ", frames++);
    const char *function = line->inlined ? name_of(line->inlined) : printing->symbol;
    if (function && (printing->is_backtrace || !line->file)) {
        char *readable = demangle_cxx(function);
        printf("%s%s", readable ?: function, line->file ? " at " : "+");
        free(readable);
    }
    if (!line->file)
        printf("%#zx in %s\n", (size_t)printing->offset,
               *printing->module ? printing->module : "no file");
    else if ((is_header || is_fortran_start(function, line->file)) && !printing->is_backtrace)
        printf("%s%s:%d\n", is_header ? "" : "/", line->file, line->number);
    else
        printf("%s:%d\n", basename(line->file), line->number);
}

void print_location(Dwfl_Module *module, struct hls_location location, bool is_backtrace) {
    GElf_Off inside;
    const char *symbol = module ? dwfl_module_addrinfo(module, location.offset, &inside,
                                                       &(GElf_Sym){0}, NULL, NULL, NULL)
                                : NULL;
    struct printing printing = {is_backtrace, basename(location.module), symbol,
                                .offset = symbol ? inside : location.offset};
    visit_lines(module, location.offset, print_line, &printing);
}
