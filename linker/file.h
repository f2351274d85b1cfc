// SPDX-License-Identifier: GPL-3.0-or-later
// A linked x86-64 file, read whole into memory. Every function here exits with a message that
// names the file if it cannot do its job.
#pragma once

#include <libelf.h>
#include <sys/stat.h>

struct linked_file {
    const char *path;
    struct stat status;
    unsigned char *bytes;
    size_t size;
    Elf *elf; // Over `bytes`.
};

// Checks that all segments and sections lie inside the file.
struct linked_file file_read(const char *path);

// Puts `bytes` in the file's place, all at once or not at all.
void file_replace(const struct linked_file *file);

void file_release(struct linked_file *file);

_Noreturn void file_fail(const struct linked_file *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
