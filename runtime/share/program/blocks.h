// SPDX-License-Identifier: LGPL-3.0-or-later
// Equal blocks have equal pages only if they start at the same offset in one, which depends on all
// that a rank has allocated before. So large blocks start at a page. They still come from the
// program's allocator, which knows best when to keep memory for the next temporary.
#pragma once

#include "runtime/share/kernel.h"
#include "runtime/share/program/marks.h"

struct wish {
    size_t size;
    size_t alignment; // A power of two, or 0.
    bool zero;
};

// Returns NULL if the allocator should be asked as usual.
void *allocate_block(struct wish wish);

static inline bool is_block(const void *pointer) {
    return (uintptr_t)pointer % PAGE == 0 && block_slot_at((uintptr_t)pointer);
}

size_t block_size(const void *block);
void free_block(void *block);

// As realloc, for a size that is still large.
void *resize_block(void *block, size_t size);
