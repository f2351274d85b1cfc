// SPDX-License-Identifier: LGPL-3.0-or-later
// Where the bytes of a datatype's element lie. Loops stay loops, so a layout is never larger than
// the arguments that described it. It never changes, so any rank may read it.
#pragma once

#include <stddef.h>

// Its pieces follow it in memory. None is empty.
struct layout {
    size_t size;
    ptrdiff_t extent;
    size_t piece_count;
};

// `repeats` times, `stride` apart: `bytes` consecutive bytes, or one element of `inner`.
struct piece {
    ptrdiff_t offset;
    size_t bytes;
    size_t repeats;
    ptrdiff_t stride;
    const struct layout *inner;
    size_t start; // The bytes of the pieces before it.
};

static inline const struct piece *layout_pieces(const struct layout *layout) {
    return (const struct piece *)(layout + 1);
}

// Returns the bytes of a flat form that holds no pointer, and makes it unless `room` is NULL. A
// layout that is NULL has none.
size_t layout_flatten(const struct layout *layout, char *room);

// Turns that form into a layout, where it is.
const struct layout *layout_restore(char *flat, size_t bytes);
