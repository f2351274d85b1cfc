// SPDX-License-Identifier: GPL-3.0-or-later
#include "linker/file.h"

#include <errno.h>
#include <gelf.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void file_fail(const struct linked_file *file, const char *format, ...) {
    fprintf(stderr, "hls-relax: %s: ", file->path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static void read_bytes(struct linked_file *file) {
    if (stat(file->path, &file->status) != 0)
        file_fail(file, "%m");
    if (!S_ISREG(file->status.st_mode))
        file_fail(file, "not a regular file; name a linked program or shared library");
    FILE *stream = fopen(file->path, "rb");
    file->bytes = stream ? malloc(file->status.st_size + 1) : NULL;
    if (!file->bytes)
        file_fail(file, "cannot read it: %m");
    file->size = fread(file->bytes, 1, file->status.st_size, stream);
    if (ferror(stream))
        file_fail(file, "cannot read it: %m");
    fclose(stream);
}

static void require_intact(const struct linked_file *file, bool intact) {
    if (!intact)
        file_fail(file, "the ELF file is truncated or damaged; link it again");
}

static void require_inside(const struct linked_file *file, uint64_t offset, uint64_t size) {
    require_intact(file, size == 0 || (offset <= file->size && size <= file->size - offset));
}

static bool starts_with(const struct linked_file *file, const char *magic) {
    return file->size >= strlen(magic) && memcmp(file->bytes, magic, strlen(magic)) == 0;
}

// libelf takes a table that was cut off for an empty one, so the header is checked by hand.
static void check_header(const struct linked_file *file) {
    if (starts_with(file, "!<arch>\n") || starts_with(file, "!<thin>\n"))
        file_fail(file, "an archive is not linked yet; relax the program that it goes into");
    if (!starts_with(file, ELFMAG))
        file_fail(file, "not an ELF file; name a linked program or shared library");
    require_inside(file, 0, sizeof(Elf64_Ehdr));
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file->bytes;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_machine != EM_X86_64)
        file_fail(file, "built for another machine; HLS supports 64-bit x86 only");
    if (header->e_type == ET_REL)
        file_fail(file, "an object file is not linked yet; relax the program that it goes into");
    if (header->e_type != ET_DYN && header->e_type != ET_EXEC)
        file_fail(file, "this ELF file is neither a program nor a shared library");
    require_inside(file, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
    require_inside(file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
}

static void check_tables(const struct linked_file *file) {
    size_t segments = 0;
    require_intact(file, file->elf && elf_getphdrnum(file->elf, &segments) == 0 && segments > 0);
    for (size_t index = 0; index < segments; index++) {
        GElf_Phdr segment;
        require_intact(file, gelf_getphdr(file->elf, (int)index, &segment));
        require_inside(file, segment.p_offset, segment.p_filesz);
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        require_intact(file, gelf_getshdr(section, &header));
        if (header.sh_type != SHT_NOBITS)
            require_inside(file, header.sh_offset, header.sh_size);
    }
}

struct linked_file file_read(const char *path) {
    struct linked_file file = {.path = path};
    read_bytes(&file);
    check_header(&file);
    elf_version(EV_CURRENT);
    file.elf = elf_memory((char *)file.bytes, file.size);
    check_tables(&file);
    return file;
}

static bool write_copy(const struct linked_file *file, int descriptor) {
    for (size_t done = 0; done < file->size;) {
        ssize_t written = write(descriptor, file->bytes + done, file->size - done);
        if (written < 0)
            return false;
        done += written;
    }
    // A copy that cannot keep the owner must not keep the set-user-ID and set-group-ID bits.
    bool same_owner = fchown(descriptor, file->status.st_uid, file->status.st_gid) == 0;
    mode_t mode = file->status.st_mode & (same_owner ? ALLPERMS : ACCESSPERMS);
    return fchmod(descriptor, mode) == 0 && close(descriptor) == 0;
}

// Renaming a copy over the file also works while the program runs.
void file_replace(const struct linked_file *file) {
    char target[PATH_MAX], copy[PATH_MAX + sizeof "/.hls-relax-XXXXXX"];
    if (!realpath(file->path, target))
        file_fail(file, "%m");
    int folder_length = (int)(strrchr(target, '/') - target);
    snprintf(copy, sizeof copy, "%.*s/.hls-relax-XXXXXX", folder_length, target);

    // No signal may leave the copy behind, and a file size limit becomes a plain error.
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    int descriptor = mkstemp(copy);
    if (descriptor < 0)
        file_fail(file, "left unchanged, because its folder takes no new file: %m");
    if (!write_copy(file, descriptor) || rename(copy, target) != 0) {
        int cause = errno;
        unlink(copy);
        file_fail(file, "left unchanged, because writing failed: %s", strerror(cause));
    }
    sigprocmask(SIG_SETMASK, &previous, NULL);
}

void file_release(struct linked_file *file) {
    elf_end(file->elf);
    free(file->bytes);
}
