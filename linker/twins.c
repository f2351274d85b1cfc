// SPDX-License-Identifier: GPL-3.0-or-later
// A file with the pragma calls a variable `name.hls`, and a file without it `name`. If both define
// it, as with a COMMON block or an inline variable, the program silently has two. The plugin also
// defines `name` as a thread-local symbol so that the linker objects. Where that has to be weak,
// mold only warns, and lld says nothing if the ordinary definition comes first.
#include "linker/twins.h"

#include "runtime/abi.h"

#include <gelf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Static variables of different files may share a name. Linkers make hidden symbols local too.
static bool is_global_variable(const GElf_Sym *symbol) {
    return symbol->st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol->st_info) == STT_OBJECT &&
           (GELF_ST_BIND(symbol->st_info) != STB_LOCAL ||
            GELF_ST_VISIBILITY(symbol->st_other) != STV_DEFAULT);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Returns the length of `name` in `name.hls`, or 0 for other symbols.
static size_t variable_length(const char *symbol) {
    const char *suffix = strrchr(symbol, '.');
    return suffix && strcmp(suffix, HLS_DESCRIPTOR_SUFFIX) == 0 ? (size_t)(suffix - symbol) : 0;
}

static void check_names(const struct linked_file *file, const char **names, size_t count) {
    qsort(names, count, sizeof *names, compare_names);
    for (size_t index = 0; index < count; index++) {
        size_t length = variable_length(names[index]);
        char *plain = length ? strndup(names[index], length) : NULL;
        if (plain && bsearch(&plain, names, count, sizeof *names, compare_names))
            file_fail(file,
                      "'%s' is an HLS variable in some source files and an ordinary one in "
                      "others; put its scope pragma after every declaration",
                      plain);
        free(plain);
    }
}

static void check_table(const struct linked_file *file, Elf_Data *table, size_t strings) {
    const char **names = calloc(table->d_size / sizeof(Elf64_Sym) + 1, sizeof *names);
    if (!names)
        file_fail(file, "cannot read its symbols: %m");
    size_t count = 0;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(table, index, &symbol); index++) {
        const char *name = elf_strptr(file->elf, strings, symbol.st_name);
        if (name && is_global_variable(&symbol))
            names[count++] = name;
    }
    check_names(file, names, count);
    free(names);
}

void refuse_twins(const struct linked_file *file) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        gelf_getshdr(section, &header);
        if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        if (!table)
            file_fail(file, "its symbol table is damaged; link it again");
        check_table(file, table, header.sh_link);
    }
}
