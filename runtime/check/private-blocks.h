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

// Returns the bytes copied.
size_t copy_if_mapped(void *to, const void *from, size_t size);

// Returns 0 unless a block of glibc's or a sanitizer's malloc seems to begin there.
size_t private_block_size(const char *start);

void add_private_block(struct private_blocks *list, const char *start, size_t size);

// Adds each block to which those in the list lead, directly or not.
void add_linked_blocks(struct private_blocks *list);
