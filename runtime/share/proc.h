// SPDX-License-Identifier: LGPL-3.0-or-later
// Reading /proc without the C library.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct path {
    char text[64];
};

// As "/proc/" 12 "/task" is.
struct path path_with(const char *before, long number, const char *after);

// Reads as much as fits before a final zero, and leaves an empty text if it cannot. A relative path
// starts at the descriptor `folder`.
bool read_text(int folder, const char *path, char *text, size_t size);

// Skips blanks, and moves the text past the digits.
long take_number(const char **text, int base);

// The number that follows a label in a text or near the start of a file, or -1.
long number_in(const char *text, const char *label, int base);
long number_after(int folder, const char *path, const char *label, int base);

// Calls `visit` with each number that names an entry of the folder, until it returns false.
// Returns whether it has seen all.
bool for_each_number(int folder, bool visit(int number, void *context), void *context);

// Bytes of anonymous memory, from an open /proc/PID/statm.
int64_t private_bytes(int statm);

// The bits of an entry in /proc/PID/pagemap.
#define PAGE_IS_PRESENT (UINT64_C(1) << 63)
#define PAGE_IS_SWAPPED (UINT64_C(1) << 62)
#define PAGE_IS_OF_FILE (UINT64_C(1) << 61)
#define PAGE_IS_EXCLUSIVE (UINT64_C(1) << 56)

bool read_pagemap(int pagemap, uintptr_t start, size_t size, uint64_t *entries);

// It is anonymous memory that this process alone pays for.
static inline bool is_private_page(uint64_t entry) {
    return (entry & (PAGE_IS_PRESENT | PAGE_IS_OF_FILE | PAGE_IS_EXCLUSIVE)) ==
           (PAGE_IS_PRESENT | PAGE_IS_EXCLUSIVE);
}
