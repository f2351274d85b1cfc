// SPDX-License-Identifier: LGPL-3.0-or-later
// The aggregator's side of merge.h.
#pragma once

#include "mpi-shim/datatype/layout.h"
#include "mpi-shim/io/file.h"
#include "mpi-shim/p2p/message.h"

// Windows begin at multiples of this, as the stripes of parallel file systems do.
enum {
    WINDOW_BYTES = 1 << 20
};

enum merge_tag {
    TAG_RUNS, // A layout with no inner ones, whose offsets count from the window. Or nothing.
    TAG_BYTES,
};

// Collectives between nodes have CONTEXT_COLLECTIVE, and a file has no neighbours.
static inline struct route file_route(MPI_File file, int peer, enum merge_tag tag) {
    return (struct route){file->comm, CONTEXT_NEIGHBORS, peer, tag};
}

// Addresses in the file.
struct range {
    MPI_Offset first;
    MPI_Offset end;
};

// All but the first two members begin as zeros.
struct aggregator {
    MPI_File file;
    bool writing;
    char *window;
    uint64_t *filled; // When writing, a bit for each byte of the window.
    int error;
};

// Hears every member about the window at `start`, and moves their data. `whole` holds all of that.
void aggregator_serve(struct aggregator *aggregator, MPI_Offset start, struct range whole);

// Returns the first error of the disk.
int aggregator_finish(struct aggregator *aggregator);
