// SPDX-License-Identifier: LGPL-3.0-or-later
// Looks at private memory through pointers that may be uninitialised or dangling.
#pragma once

#include "runtime/job/common.h"

#include <stddef.h>

struct private_blocks {
    struct hls_range *items;
    size_t count;
    size_t capacity;
};

enum {
    PIECE_BYTES = 4096, // No page is smaller.
    CACHED_PIECES = 4,
};

// Spares a system call for each small block. It is for one pass, and `starts` begins as zeros.
struct piece_cache {
    const char *starts[CACHED_PIECES];
    _Alignas(max_align_t) char bytes[CACHED_PIECES][PIECE_BYTES];
};

// Returns a copy of the bytes at `address`, or NULL. `*size` is cut to the end of their piece.
const char *peek_private(struct piece_cache *cache, const char *address, size_t *size);

// Returns the bytes copied.
size_t copy_if_mapped(void *to, const void *from, size_t size);

// Returns 0 unless a block of glibc's or a sanitizer's malloc seems to begin there.
size_t private_block_size(const char *start);

void add_private_block(struct private_blocks *list, const char *start, size_t size);

// Adds each block to which those in the list lead, directly or not, and sorts it.
void add_linked_blocks(struct private_blocks *list);
