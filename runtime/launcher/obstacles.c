// SPDX-License-Identifier: LGPL-3.0-or-later
// What in a program's file speaks against running its ranks as threads.
#include "runtime/launcher/program.h"

#include <fnmatch.h>
#include <string.h>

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

void find_obstacles(struct program *program, Elf *elf) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(symbols, i, &symbol); i++)
            judge_symbol(program, elf_strptr(elf, header.sh_link, symbol.st_name) ?: "",
                         symbol.st_shndx == SHN_UNDEF);
    }
    // Their virtual functions make every program import the call.
    if (program->has_cxx_bindings && program->obstacle.reason == spawns)
        program->obstacle.reason = NULL;
}
