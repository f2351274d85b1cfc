// SPDX-License-Identifier: LGPL-3.0-or-later
// Which variable a block of a shared heap belongs to, and who may free it.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>
#include <stddef.h>

struct hls_block {
    char *start;
    size_t size;
    // A variable that leads to it, and one that is not `concurrent` if there is such. NULL if none
    // does, as when a library set itself up in a `single` or the rank kept the only pointer.
    const struct hls_copy *root;
    const char *site; // Of the `single` that allocated it. NULL if that is not known.
};

// Called once, before any rank starts, by whatever is to ask about blocks.
void hls_blocks_start(void);

// Returns false if no live block of a shared heap holds `address`. It takes a lock, allocates, and
// reads any HLS data, so the calling thread must have the right to.
bool hls_find_block(const void *address, struct hls_block *block);

// NULL, or what is called before a shared block is freed, moved or resized. No lock is held.
extern void (*hls_block_ends)(const void *start, size_t size);
