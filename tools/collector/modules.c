// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/modules.h"

#include "runtime/abi.h"
#include "runtime/job/memory.h"
#include "runtime/stacks/owners.h"
#include "tools/collector/log.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    // A stripped library is the system's, and its many small variables are of no interest.
    LEAST_OF_STRIPPED = 4096
};

static struct module *_Atomic modules;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// MPI's predefined objects and the descriptors of HLS variables are not the program's data.
static bool is_data(const char *name) {
    return name && strncmp(name, "ompi_", strlen("ompi_")) != 0 &&
           !strstr(name, HLS_DESCRIPTOR_SUFFIX);
}

static Elf_Scn *find_section(Elf *elf, Elf64_Word type, GElf_Shdr *header) {
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            break;
    return section;
}

static void read_symbols(struct module *module, Elf *elf, bool is_program) {
    GElf_Shdr table = {0}, home;
    Elf_Scn *full = find_section(elf, SHT_SYMTAB, &table);
    Elf_Data *entries = elf_getdata(full ?: find_section(elf, SHT_DYNSYM, &table), NULL);
    if (!entries)
        return;
    size_t least = full || is_program ? 1 : LEAST_OF_STRIPPED;
    module->symbols = hls_allocate(entries->d_size / sizeof(GElf_Sym), sizeof *module->symbols);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(entries, i, &entry); i++) {
        if (GELF_ST_TYPE(entry.st_info) != STT_OBJECT || entry.st_size < least ||
            !gelf_getshdr(elf_getscn(elf, entry.st_shndx), &home) || !(home.sh_flags & SHF_ALLOC))
            continue;
        const char *name = elf_strptr(elf, table.sh_link, entry.st_name);
        if (is_data(name))
            module->symbols[module->symbol_count++] =
                (struct symbol){hls_format("%s", name), entry.st_value, entry.st_size,
                                home.sh_flags & SHF_WRITE, home.sh_type != SHT_NOBITS};
    }
}

static bool is_installed(const char *path) {
    return strncmp(path, "/usr/lib", strlen("/usr/lib")) == 0 ||
           strncmp(path, "/lib", strlen("/lib")) == 0;
}

// Only ranks that are processes have it to themselves.
static bool is_c_library(const char *path) {
    return fnmatch("@(libc|libpthread|libdl|ld)[.-]*", basename(path), FNM_EXTMATCH) == 0;
}

static struct module *make_module(const char *path, uint64_t number) {
    struct module *module = hls_allocate(1, sizeof *module);
    *module = (struct module){
        .path = path,
        .identity = XXH3_64bits(path, strlen(path)),
        .number = number,
        .is_ours = hls_owner_of(path) & HLS_OURS || is_c_library(path),
        .is_mpi = hls_owner_of(path) & (HLS_OF_MPI | HLS_OF_BINDINGS),
    };
    char program[PATH_MAX];
    struct raw_module entry = {module->identity,
                               .is_program = realpath("/proc/self/exe", program) &&
                                             strcmp(program, path) == 0};
    module->is_users = entry.is_users =
        entry.is_program || (hls_owner_of(path) == HLS_OF_USER && !is_installed(path));
    append_entry(RAW_MODULE, &entry, offsetof(struct raw_module, path), path);
    if (!module->is_ours) {
        elf_version(EV_CURRENT);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
        read_symbols(module, elf, entry.is_program);
        elf_end(elf);
        close(file);
    }
    return module;
}

const struct module *module_named(const char *path) {
    struct module *_Atomic *link = &modules;
    for (uint64_t number = 0;; link = &(*link)->next, number++) {
        if (!*link) {
            pthread_mutex_lock(&lock);
            if (!*link)
                *link = make_module(path, number);
            pthread_mutex_unlock(&lock);
        }
        if ((*link)->path == path)
            return *link;
    }
}
