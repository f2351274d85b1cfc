// SPDX-License-Identifier: LGPL-3.0-or-later
// gdb resolves a global variable to the first loaded file whose symbol table has it, as if all
// others had lost it to a copy relocation. So under gdb the clones, and their originals, are said
// to come from a file in which every variable is local.
#include "runtime/descriptors/descriptors.h"
#include "runtime/job/memory.h"
#include "runtime/loader/module.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_variables_local(char *file, const Elf64_Shdr *table) {
    Elf64_Sym *symbols = (Elf64_Sym *)(file + table->sh_offset);
    for (size_t i = 0, count = table->sh_size / sizeof *symbols; i < count; i++)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT && symbols[i].st_shndx != SHN_UNDEF)
            symbols[i].st_info = ELF64_ST_INFO(STB_LOCAL, STT_OBJECT);
}

// The dynamic linker reads no sections, so a file that it has loaded may still have damaged ones.
static bool holds_table(size_t size, uint64_t offset, uint64_t length) {
    return offset % _Alignof(Elf64_Xword) == 0 && offset <= size && length <= size - offset;
}

static bool edit_tables(char *file, size_t size) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    if (size < sizeof *header ||
        !holds_table(size, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return false;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    bool has_symbols = false;
    for (int i = 0, count = header->e_shnum; i < count; i++) {
        if (!holds_table(size, sections[i].sh_offset, sections[i].sh_size))
            continue;
        has_symbols |= sections[i].sh_type == SHT_SYMTAB;
        if (sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM)
            make_variables_local(file, &sections[i]);
    }
    return has_symbols;
}

static bool edit(int descriptor, size_t size) {
    char *file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (file == MAP_FAILED)
        return false;
    bool has_symbols = edit_tables(file, size);
    munmap(file, size);
    return has_symbols;
}

char *hls_make_debug_file(const struct hls_module *module) {
    int file = hls_open_module(module);
    struct stat status;
    fstat(file, &status);
    int descriptor = memfd_create(basename(module->path), MFD_CLOEXEC);
    off_t done = 0;
    while (sendfile(descriptor, file, &done, status.st_size - done) > 0) {
    }
    close(file);
    bool is_made = done == status.st_size && edit(descriptor, done);
    // gdb opens it when any rank loads the module, by when the caller's table may be closed.
    if (!is_made)
        close(descriptor);
    descriptor = is_made ? hls_make_common(descriptor) : -1;
    return descriptor < 0 ? NULL : hls_format("/proc/%d/fd/%d", getpid(), descriptor);
}
