// SPDX-License-Identifier: LGPL-3.0-or-later
// The allocator of common memory. Its state is common too, so any process may release a block.
#pragma once

#include <stddef.h>

// For hls_segment, which says what they do.
void *allocate_block(size_t size);
void *reserve_table(size_t size);
void release_block(void *block);
size_t size_of_block(const void *block);

// How much of the common memory, from its start, blocks have taken.
size_t bytes_in_blocks(void);

// For a forked child, whose copy of the lock may be held for good.
void reopen_blocks(void);
