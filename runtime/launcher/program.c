// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the program, and reads its file.
#include "arch-elf.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"
#include "runtime/marks.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *search_program(const char *name) {
    if (strchr(name, '/'))
        return hls_format("%s", name);
    char *rest = strdupa(getenv("PATH") ?: "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        char *path = hls_format("%s/%s", *folder ? folder : ".", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
        free(path);
    }
    return hls_format("./%s", name);
}

bool has_interpreter(Elf *elf) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return true;
    return false;
}

static bool is_cut_short(Elf *elf, const GElf_Ehdr *header) {
    size_t size;
    elf_rawfile(elf, &size);
    GElf_Phdr segment;
    for (int i = 0; i < header->e_phnum; i++)
        if (!gelf_getphdr(elf, i, &segment) || segment.p_offset > size ||
            segment.p_filesz > size - segment.p_offset)
            return true;
    return false;
}

// Returns whether it is a program, as far as its dynamic section tells.
static bool read_dynamic_section(Elf *elf, struct program *found) {
    bool is_program = false;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
            continue;
        Elf_Data *entries = elf_getdata(section, NULL);
        GElf_Dyn entry;
        for (int i = 0; gelf_getdyn(entries, i, &entry); i++) {
            is_program |= entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE;
            if (entry.d_tag != DT_NEEDED)
                continue;
            const char *name = elf_strptr(elf, header.sh_link, entry.d_un.d_val) ?: "";
            found->names_open_mpi |= matches_any(name, "libmpi*.so.40");
            found->has_thread_sanitizer |= matches_any(name, "libtsan.*");
        }
    }
    return is_program;
}

static bool has_string(Elf *elf, const char *section_name, const char *text) {
    size_t names;
    GElf_Shdr header;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) ||
            strcmp(elf_strptr(elf, names, header.sh_name) ?: "", section_name) != 0)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text) + 1);
    }
    return false;
}

static bool has_lost_plugin(Elf *elf) {
    if (!has_string(elf, ".comment", HLS_LINK_MARK) ||
        has_string(elf, ".comment", HLS_FORTRAN_MARK))
        return false;
    // A build chooses its flags for each language, and the Fortran files cannot warn by themselves.
    if (has_string(elf, ".comment", HLS_C_FAMILY_MARK))
        return has_string(elf, ".dynstr", "_gfortran_set_args");
    // The objects of release 0.1 have no mark.
    return !has_string(elf, ".dynstr", "hls_attach");
}

static void check_elf(const char *program, int descriptor, struct program *found) {
    elf_version(EV_CURRENT);
    errno = 0;
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (!elf && errno == ENOMEM)
        hls_stop(EXIT_FAILURE, "out of memory for reading %s", program);
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || (header.e_type != ET_DYN && header.e_type != ET_EXEC))
        hls_stop(CANNOT_RUN, "%s is not an ELF program", program);
    if (header.e_machine != HLS_ELF_MACHINE || header.e_ident[EI_CLASS] != ELFCLASS64)
        hls_stop(CANNOT_RUN, "%s is not a program for " HLS_PROCESSOR, program);
    if (is_cut_short(elf, &header))
        hls_stop(CANNOT_RUN, "%s is cut short or damaged; build or copy it again", program);
    bool is_program = read_dynamic_section(elf, found) || header.e_type == ET_EXEC;
    if (!has_interpreter(elf) && !is_program)
        hls_stop(CANNOT_RUN, "%s is a library, not a program", program);
    if (!has_interpreter(elf))
        found->obstacle = (struct obstacle){"is statically linked", .is_firm = true};
    else if (header.e_type == ET_EXEC)
        found->obstacle = (struct obstacle){"is not position-independent", .is_firm = true};
    find_obstacles(found, elf);
    found->has_lost_plugin = has_lost_plugin(elf);
    elf_end(elf);
}

struct program find_program(const char *name) {
    struct program found = {.path = search_program(name)};
    int descriptor = open(found.path, O_RDONLY | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        hls_stop(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot open the program %s: %s", name,
                 strerror(errno));
    if (!S_ISREG(status.st_mode))
        hls_stop(CANNOT_RUN, "%s is not a file", name);
    char start[2];
    if (read(descriptor, start, sizeof start) == sizeof start && memcmp(start, "#!", 2) == 0)
        found.obstacle = (struct obstacle){"is a script", .is_firm = true};
    else
        check_elf(name, descriptor, &found);
    // The dynamic linker would ignore the preload, and run one rank without a word.
    if ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
        (status.st_mode & S_ISGID && status.st_gid != getgid()))
        found.obstacle = (struct obstacle){"sets its user or group ID", .is_firm = true};
    close(descriptor);
    return found;
}
