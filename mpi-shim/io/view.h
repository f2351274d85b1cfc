// SPDX-License-Identifier: LGPL-3.0-or-later
// A view tiles the file with a datatype, and shows the bytes that the tiles cover as one stream.
// A "position" counts bytes of that stream, and an "address" bytes of the file.
#pragma once

#include "mpi-shim/datatype/span.h"
#include "mpi-shim/io/representation.h"

struct view {
    MPI_Offset displacement;
    MPI_Datatype etype; // This and the next are as the user gave them.
    MPI_Datatype filetype;
    const struct representation *representation;
    MPI_Datatype tile; // The filetype as it is stored.
    MPI_Offset unit;   // The bytes of a stored etype, but at least 1.
};

struct view view_of_bytes(void);
void view_release(const struct view *view);

// Converts the user's offset, which counts etypes.
int view_position(const struct view *view, MPI_Offset offset, MPI_Offset *position);

// Whether the addresses of these bytes of the stream can be represented.
bool view_reaches(const struct view *view, MPI_Offset position, size_t bytes);

// The stream up to `end`, with addresses in the file for pointers. The view must reach it.
struct span view_span(const struct view *view, MPI_Offset end);

// Like span_visit, on that span.
int view_visit(const struct view *view, MPI_Offset position, size_t bytes, span_visitor *visit,
               void *context);

int view_address(const struct view *view, MPI_Offset position, MPI_Offset *address);

// The offset of the first etype that starts after the last byte of a file of `size` bytes.
MPI_Offset view_end(const struct view *view, MPI_Offset size);
