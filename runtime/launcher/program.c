// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the program, and says why if its ranks cannot be threads.
#include "arch-elf.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"
#include "runtime/marks.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Like mpirun, this tries the working directory after PATH.
static char *search(const char *name) {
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

static bool has_interpreter(Elf *elf) {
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

static void check_name(const char *program, const char *name) {
    if (strncmp(name, "libmpich.so", strlen("libmpich.so")) == 0 ||
        (strncmp(name, "libmpi.so.", strlen("libmpi.so.")) == 0 &&
         strcmp(name, "libmpi.so.40") != 0))
        hls_stop(CANNOT_RUN, "%s was built for another MPI (%s); rebuild it with hlscc or Open MPI",
                 program, name);
    if (strcmp(name, "__monstartup") == 0)
        hls_stop(CANNOT_RUN,
                 "%s was linked with -pg, whose profile is one per process; use perf instead",
                 program);
}

// The names of the libraries and symbols that it needs are all in one table.
static void check_needs(const char *program, Elf *elf, struct program *found) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
            continue;
        const char *name;
        for (size_t at = 0; (name = elf_strptr(elf, header.sh_link, at)); at += strlen(name) + 1) {
            check_name(program, name);
            found->has_thread_sanitizer |= strncmp(name, "libtsan.", strlen("libtsan.")) == 0;
        }
    }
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
    if (!has_interpreter(elf))
        hls_stop(CANNOT_RUN,
                 "%s is statically linked, or a library; link a program without -static", program);
    if (header.e_type == ET_EXEC)
        hls_stop(CANNOT_RUN,
                 "%s is not position-independent, so it cannot be loaded once per rank; rebuild it "
                 "with -fPIE -pie",
                 program);
    check_needs(program, elf, found);
    if (has_lost_plugin(elf) && hls_number_in(HLS_STARTER_MARK) == 0)
        fprintf(stderr,
                "hlsrun: %s was linked with HLS but compiled without its plugin, so any HLS "
                "pragmas in it share nothing; compile with hlscc, hlscxx and hlsfort, or in CMake "
                "name all three as MPI_<LANG>_COMPILER and link to MPI::MPI_<LANG>\n",
                program);
    elf_end(elf);
}

struct program find_program(const char *name) {
    struct program found = {.path = search(name)};
    int descriptor = open(found.path, O_RDONLY | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        hls_stop(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot open the program %s: %s", name,
                 strerror(errno));
    if (!S_ISREG(status.st_mode))
        hls_stop(CANNOT_RUN, "%s is not a file", name);
    char start[2];
    if (read(descriptor, start, sizeof start) == sizeof start && memcmp(start, "#!", 2) == 0)
        hls_stop(CANNOT_RUN,
                 "%s is a script, and ranks are threads of one program; run the script itself, "
                 "with hlsrun before the program inside it",
                 name);
    check_elf(name, descriptor, &found);
    // The dynamic linker would ignore the preload, and run one rank without a word.
    if ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
        (status.st_mode & S_ISGID && status.st_gid != getgid()))
        hls_stop(CANNOT_RUN, "%s sets its user or group ID; run a copy that does not", name);
    close(descriptor);
    return found;
}
