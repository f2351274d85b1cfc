// SPDX-License-Identifier: LGPL-3.0-or-later
// What in a program's file, or its limits, speaks against running its ranks as threads.
#include "runtime/launcher/program.h"

#include "runtime/glibc/unshareable.h"
#include "runtime/job/memory.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/resource.h>

static const char spawns[] = "spawns processes";

// A program that imports one of these symbols is started as processes.
static const struct {
    const char *pattern;
    struct obstacle obstacle;
} imports[] = {
    {"__monstartup", {"was linked with -pg, whose profile is one per process", .is_firm = true}},
    {"MPI_Comm_spawn*", {.reason = spawns}},
    {"mpi_comm_spawn*", {.reason = spawns}},
};

static void meet(struct program *program, struct obstacle obstacle) {
    if (!program->obstacle.reason || (obstacle.is_firm && !program->obstacle.is_firm))
        program->obstacle = obstacle;
}

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, 0) == 0;
}

static void judge_symbol(struct program *program, const char *name, bool is_import) {
    for (size_t i = 0; is_import && i < sizeof imports / sizeof *imports; i++)
        if (matches(imports[i].pattern, name))
            meet(program, imports[i].obstacle);
    if (!is_import && strcmp(name, "malloc") == 0)
        meet(program, (struct obstacle){"has its own malloc", .is_firm = true});
    program->starts_programs |=
        is_import && (matches("exec[lv]*", name) || matches("posix_spawn*", name));
    program->is_python |= strcmp(name, "Py_Initialize") == 0;
    program->has_cxx_bindings |= strncmp(name, "_ZN3MPI", strlen("_ZN3MPI")) == 0;
}

static Elf_Data *find_section(Elf *elf, GElf_Word type, GElf_Shdr *header) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return elf_getdata(section, NULL);
    return NULL;
}

// A library of the program's own may have a `step` or a `clone` too.
static bool is_from_glibc(Elf *elf, int symbol) {
    GElf_Shdr header;
    GElf_Versym wanted;
    if (!gelf_getversym(find_section(elf, SHT_GNU_versym, &header), symbol, &wanted))
        return false;
    Elf_Data *needs = find_section(elf, SHT_GNU_verneed, &header);
    GElf_Verneed library;
    for (size_t at = 0; at <= INT_MAX && gelf_getverneed(needs, (int)at, &library);
         at += library.vn_next ?: UINT_MAX) {
        GElf_Vernaux version;
        for (size_t next = at + library.vn_aux;
             next <= INT_MAX && gelf_getvernaux(needs, (int)next, &version);
             next += version.vna_next ?: UINT_MAX)
            if (version.vna_other == wanted)
                return matches("GLIBC_*", elf_strptr(elf, header.sh_link, version.vna_name) ?: "");
    }
    return false;
}

static bool has_time_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_CPU, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void find_obstacles(struct program *program, Elf *elf) {
    GElf_Shdr header = {0};
    Elf_Data *symbols = find_section(elf, SHT_DYNSYM, &header);
    const char *unshareable = NULL;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name) ?: "";
        bool is_import = symbol.st_shndx == SHN_UNDEF;
        judge_symbol(program, name, is_import);
        if (is_import && !unshareable && hls_is_unshareable(name) && is_from_glibc(elf, i))
            unshareable = name;
    }
    // Their virtual functions make every program import the call.
    if (program->has_cxx_bindings && program->obstacle.reason == spawns)
        program->obstacle.reason = NULL;
    if (unshareable)
        meet(program,
             (struct obstacle){
                 .reason = hls_format("uses %s, which threads cannot keep apart", unshareable)});
    if (has_time_limit())
        meet(program, (struct obstacle){.reason = "has a 'ulimit -t' that threads would share"});
}
