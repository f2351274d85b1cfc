// SPDX-License-Identifier: LGPL-3.0-or-later
// symbolize line|backtrace [FILE OFFSET]...: prints where in the source each offset of a program or
// library is. libhls runs it when it has something to report.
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

static void print_place(Dwfl_Module *module, const char *path, Dwarf_Addr offset,
                        bool with_function) {
    GElf_Off inside = offset;
    GElf_Sym entry;
    const char *symbol =
        module ? dwfl_module_addrinfo(module, offset, &inside, &entry, NULL, NULL, NULL) : NULL;
    Dwfl_Line *row = module ? dwfl_module_getsrc(module, offset) : NULL;
    int line;
    const char *file = row ? dwfl_lineinfo(row, NULL, &line, NULL, NULL, NULL) : NULL;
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
