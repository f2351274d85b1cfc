// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/proc.h"

#include "runtime/share/kernel.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>

struct path path_with(const char *before, long number, const char *after) {
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    struct path path;
    stpcpy(stpcpy(stpcpy(path.text, before), first), after);
    return path;
}

bool read_text(int folder, const char *path, char *text, size_t size) {
    long file = kernel(SYS_openat, folder, path, O_RDONLY | O_CLOEXEC);
    long length = kernel(SYS_read, file, text, size - 1);
    kernel(SYS_close, file);
    text[MAX(length, 0)] = '\0';
    return length > 0;
}

long take_number(const char **text, int base) {
    long number = 0;
    for (*text += strspn(*text, " \t"); **text >= '0' && **text < '0' + base; ++*text)
        number = number * base + (**text - '0');
    return number;
}

long number_in(const char *text, const char *label, int base) {
    const char *found = *text ? strstr(text, label) : NULL;
    if (!found)
        return -1;
    found += strlen(label);
    return take_number(&found, base);
}

long number_after(int folder, const char *path, const char *label, int base) {
    char text[512];
    read_text(folder, path, text, sizeof text);
    return number_in(text, label, base);
}

bool for_each_number(int folder, bool visit(int number, void *context), void *context) {
    _Alignas(struct dirent64) char entries[4096] = "";
    long size;
    kernel(SYS_lseek, folder, 0, SEEK_SET);
    while ((size = kernel(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (long offset = 0; offset < size;) {
            const struct dirent64 *entry = (void *)(entries + offset);
            const char *name = entry->d_name;
            if (*name != '.' && !visit((int)take_number(&name, 10), context))
                return false;
            offset += entry->d_reclen;
        }
    }
    return size == 0;
}

int64_t private_bytes(int statm) {
    char line[128] = "";
    kernel(SYS_pread64, statm, line, sizeof line - 1);
    const char *text = line;
    take_number(&text, 10);
    long resident = take_number(&text, 10);
    return (resident - take_number(&text, 10)) * PAGE;
}

bool read_pagemap(int pagemap, uintptr_t start, size_t size, uint64_t *entries) {
    size_t bytes = size / PAGE * sizeof *entries;
    return kernel(SYS_pread64, pagemap, entries, bytes, start / PAGE * sizeof *entries) ==
           (long)bytes;
}
