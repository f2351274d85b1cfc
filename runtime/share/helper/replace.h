// SPDX-License-Identifier: LGPL-3.0-or-later
// The steps of putting other pages in place of the program's. The new ones are mapped aside,
// compared there, and moved in with one system call, so that the program's memory is right
// whenever the helper dies.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The program keeps half of the mappings that the kernel allows.
bool has_room_for_mappings(void);

// While a pin probe lives: whether nothing but the page tables refers to the pages of this chunk.
bool may_replace(uintptr_t start, size_t size, int64_t *pinned_since);

// These return NULL for a failure.
char *map_pool(int extent, size_t offset, size_t size);
char *map_blank(size_t size);
char *map_copy(uintptr_t start, size_t size);

bool is_equal(uintptr_t start, const char *pages, size_t size);
bool replace_pages(uintptr_t start, char *pages, size_t size, bool are_pooled);
bool clear_pages(uintptr_t start, size_t size);

void note_for_huge_pages(uintptr_t start, size_t size, size_t offset);
void make_huge_pages(void);
