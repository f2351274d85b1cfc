// SPDX-License-Identifier: LGPL-3.0-or-later
// Code from a system header, such as a fortified memcpy, goes by its caller's line. A file goes by
// its base name, but a lone line gives a system header's whole path, which tells the job to try the
// next frame.
#include "runtime/stacks/inspect/inspect.h"
#include "runtime/stacks/owners.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct printing {
    bool is_backtrace;
    const char *module;
    const char *symbol;
    GElf_Off offset; // From the symbol, if there is one.
    bool is_done;
};

static const char *name_of(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute))
               ?: dwarf_diename(function) ?: "?";
}

static void print_line(const struct source_line *line, void *context) {
    static int frames;
    struct printing *printing = context;
    bool is_header = line->file && hls_is_system_header(line->file);
    if (printing->is_done || (line->inlined && (is_header || !line->file)))
        return;
    printing->is_done = !printing->is_backtrace;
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
    else if (is_header && !printing->is_backtrace)
        printf("%s:%d\n", line->file, line->number);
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
