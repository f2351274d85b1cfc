// SPDX-License-Identifier: LGPL-3.0-or-later
// A layout and those inside it, end to end with offsets in place of pointers, for another node.
#include "mpi-shim/datatype/layout.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static size_t own_bytes(const struct layout *layout) {
    return sizeof *layout + layout->piece_count * sizeof(struct piece);
}

// Puts the layout `at` that offset, and returns the end of it and its inner ones.
static size_t flatten_at(const struct layout *layout, char *room, size_t at) {
    size_t end = at + own_bytes(layout);
    if (room)
        memcpy(room + at, layout, own_bytes(layout));
    const struct piece *pieces = layout_pieces(layout);
    size_t inner_at = 0;
    for (size_t i = 0; i < layout->piece_count; i++) {
        if (!pieces[i].inner)
            continue;
        if (i == 0 || pieces[i].inner != pieces[i - 1].inner) {
            inner_at = end;
            end = flatten_at(pieces[i].inner, room, end);
        }
        if (room)
            ((struct piece *)(room + at + sizeof *layout))[i].inner = (const void *)inner_at;
    }
    return end;
}

size_t layout_flatten(const struct layout *layout, char *room) {
    return layout ? flatten_at(layout, room, 0) : 0;
}

const struct layout *layout_restore(char *flat, size_t bytes) {
    for (char *next = flat; next < flat + bytes; next += own_bytes((struct layout *)next)) {
        struct piece *pieces = (struct piece *)(next + sizeof(struct layout));
        for (size_t i = 0; i < ((struct layout *)next)->piece_count; i++)
            if (pieces[i].inner)
                pieces[i].inner = (struct layout *)(flat + (uintptr_t)pieces[i].inner);
    }
    return bytes > 0 ? (struct layout *)flat : NULL;
}
