// SPDX-License-Identifier: LGPL-3.0-or-later
// symbolize line|backtrace [FILE OFFSET]...: prints where in the source each offset of a program or
// library is. libhls runs it when it has something to report.
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

static const Dwfl_Callbacks callbacks = {
    .find_debuginfo = dwfl_standard_find_debuginfo,
    .section_address = dwfl_offline_section_address,
};

static void print_function(const char *symbol) {
    char *readable =
        strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    fputs(readable ?: symbol, stdout);
    free(readable);
}

static unsigned number_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

// Code that was inlined from a system header, such as a fortified memcpy, goes by its caller's
// line.
static void leave_headers(Dwfl_Module *module, Dwarf_Addr offset, const char **file, int *line) {
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_addrdie(module, offset, &bias), *innermost, *scopes = NULL;
    Dwarf_Files *files;
    if (!unit || dwarf_getsrcfiles(unit, &files, NULL) != 0 ||
        dwarf_getscopes(unit, offset - bias, &innermost) <= 0)
        return;
    int count = dwarf_getscopes_die(innermost, &scopes);
    for (int i = 0; i < count && *file && strncmp(*file, "/usr/", 5) == 0; i++) {
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine) {
            *file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
            *line = (int)number_of(&scopes[i], DW_AT_call_line);
        }
    }
    free(scopes);
    free(innermost);
}

static void print_place(Dwfl_Module *module, const char *path, Dwarf_Addr offset,
                        bool with_function) {
    GElf_Off inside = offset;
    GElf_Sym entry;
    const char *symbol =
        module ? dwfl_module_addrinfo(module, offset, &inside, &entry, NULL, NULL, NULL) : NULL;
    Dwfl_Line *row = module ? dwfl_module_getsrc(module, offset) : NULL;
    int line;
    const char *file = row ? dwfl_lineinfo(row, NULL, &line, NULL, NULL, NULL) : NULL;
    if (file)
        leave_headers(module, offset, &file, &line);
    if (symbol && (with_function || !file)) {
        print_function(symbol);
        fputs(file ? " at " : "+", stdout);
    }
    if (file)
        printf("%s:%d\n", basename(file), line);
    else
        printf("%#" PRIx64 " in %s\n", symbol ? inside : offset,
               *path ? basename(path) : "no file");
}

int main(int argc, char **argv) {
    bool is_backtrace = argc > 1 && strcmp(argv[1], "backtrace") == 0;
    Dwfl *session = NULL;
    Dwfl_Module *module = NULL;
    for (int i = 2; i + 1 < argc; i += 2) {
        if (!session || strcmp(argv[i], argv[i - 2]) != 0) {
            dwfl_end(session);
            session = dwfl_begin(&callbacks);
            module = dwfl_report_elf(session, argv[i], argv[i], -1, 0, true);
            dwfl_report_end(session, NULL, NULL);
        }
        if (is_backtrace)
            printf("  #%d ", i / 2 - 1);
        print_place(module, argv[i], strtoull(argv[i + 1], NULL, 16), is_backtrace);
    }
    dwfl_end(session);
    return EXIT_SUCCESS;
}
