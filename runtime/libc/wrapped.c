// SPDX-License-Identifier: LGPL-3.0-or-later
// In `hlsrun -n 4 time ./solver` the ranks are those of `time`. Each solver would be a job of one
// rank, and compute the whole problem without a word.
#include "runtime/libc/state.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_section(int file, const Elf64_Ehdr *header, size_t index, Elf64_Shdr *section) {
    off_t offset = (off_t)(header->e_shoff + index * sizeof *section);
    return index < header->e_shnum &&
           pread(file, section, sizeof *section, offset) == sizeof *section;
}

static bool needs_mpi(int file) {
    Elf64_Ehdr header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    Elf64_Shdr section = {0};
    for (size_t index = 0; section.sh_type != SHT_DYNAMIC; index++)
        if (!read_section(file, &header, index, &section))
            return false;
    struct stat status;
    if (!read_section(file, &header, section.sh_link, &section) || fstat(file, &status) != 0 ||
        section.sh_size > (size_t)status.st_size)
        return false;
    char *names = malloc(section.sh_size);
    ssize_t size = names ? pread(file, names, section.sh_size, (off_t)section.sh_offset) : 0;
    bool found = size > 0 && (memmem(names, size, "libmpi.so", strlen("libmpi.so")) ||
                              memmem(names, size, "libmpi_mpifh.so", strlen("libmpi_mpifh.so")));
    free(names);
    return found;
}

void refuse_wrapped_program(const char *name) {
    if (hls_job->size == 1 || hls_phase_of(rank.index) != HLS_PHASE_BEFORE_MPI)
        return;
    char room[PATH_MAX];
    int file = open(search_path(name, room) ?: "", O_RDONLY | O_NONBLOCK);
    if (needs_mpi(file))
        hls_stop(EXIT_FAILURE,
                 "%s uses MPI, but as a child of %s it cannot be a rank; put hlsrun directly "
                 "before %s, or give it --processes",
                 name, program_invocation_short_name, name);
    close(file);
}
