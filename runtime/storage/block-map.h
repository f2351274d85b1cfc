// SPDX-License-Identifier: LGPL-3.0-or-later
// Where the live blocks of the shared heaps are, which jemalloc does not tell. Any thread may ask.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    HLS_GRANULE = 16,   // Blocks begin at multiples of this.
    HLS_MAP_PAGE = 4096 // Blocks that begin within so many bytes have one note.
};

struct hls_mapped_block {
    char *start;
    size_t size;      // As requested, but a small block's is in whole granules.
    const char *site; // Of the `single` that allocated it. NULL if that is not known.
};

// Larger blocks than jemalloc puts in slabs share no page with others.
static inline bool hls_block_owns_pages(size_t size) {
    return size >= 4L * HLS_MAP_PAGE;
}

// Makes room for the blocks of a new extent.
bool hls_map_extent(const char *start, size_t size);

// Both return the size that the map has for the block.
size_t hls_map_block(struct hls_mapped_block block);
size_t hls_unmap_block(const char *start);

// Returns false if no live block holds `address`, which may be any value.
bool hls_block_holding(const void *address, struct hls_mapped_block *block);

// A word for the checks, at first NULL. `start` is a block's.
void *_Atomic *hls_note_of_page(const char *start);
