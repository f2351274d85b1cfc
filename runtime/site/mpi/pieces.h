// SPDX-License-Identifier: LGPL-3.0-or-later
// Where the bytes of a buffer lie.
#pragma once

#include "runtime/site/mpi/layer.h"

struct piece {
    char *address; // As MPI takes it.
    MPI_Count count;
    MPI_Datatype type;
    MPI_Count extent; // Of the type.
    char *first;      // Its lowest byte.
    size_t span;      // From there to its highest. 0 if it has none.
    bool is_dense;    // It has all between.
};

// Takes the arguments of a call before the MPI has checked them.
struct piece measure(const void *address, MPI_Count count, MPI_Datatype type);

// `count` elements of the piece's type, `offset` elements after its address.
struct piece piece_at(const struct piece *one, MPI_Count offset, MPI_Count count);

static inline bool is_shared_piece(const struct piece *piece) {
    return piece->span > 0 && hls_range_holds(hls_segment.data, piece->first) &&
           hls_range_holds(hls_segment.data, piece->first + piece->span - 1);
}

// Copies between two places that lie so far from the piece.
void copy_piece(const struct piece *piece, ptrdiff_t from, ptrdiff_t to);

// Tells the checks that a call other than a collective writes the piece for rank `index`.
void announce_write(const struct piece *piece, int index, const char *call);

// These return what to give the MPI in place of `buffer`. The second announces the write.
const void *view_to_read(const void *buffer, MPI_Count count, MPI_Datatype type);
void *view_to_write(void *buffer, MPI_Count count, MPI_Datatype type, const char *call);

// The same for an input whose type is not known.
const void *view_of_any_input(const void *input);
