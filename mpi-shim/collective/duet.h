// SPDX-License-Identifier: LGPL-3.0-or-later
// A short cut for the barrier and the small allreduce of a team of two, which takes no step on the
// board. Each member writes a *note*, and both notes are in one cache line. Whoever comes second
// gets the other's with that line, and can write its own and its next before the line goes back.
#pragma once

#include "mpi-shim/collective/collective.h"

enum {
    NOTE_BYTES = 24
};

struct note {
    char operand[NOTE_BYTES];
    struct label label;
    uint8_t kind;
    uint8_t bytes;
    _Atomic uint32_t number; // Of the team's duets, this one included.
};

// A member's next note replaces the one that it has just read, so two are enough.
struct duet {
    HLS_APART struct note notes[2];
};

_Static_assert(2 * sizeof(struct note) == HLS_CACHE_LINE, "the notes do not share a line");

// The other member may find otherwise.
static inline bool fits_duet(const struct collective *collective) {
    const struct span *input = &collective->input.first;
    return collective->kind == BARRIER ||
           (collective->kind == ALLREDUCE && input->bytes <= NOTE_BYTES && !input->layout &&
            collective->reducer.kernel && !collective->identity && !hls_is_shared(input->base));
}

bool advance_duet(struct collective *collective);
