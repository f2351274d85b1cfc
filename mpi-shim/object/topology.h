// SPDX-License-Identifier: LGPL-3.0-or-later
// The virtual topology of a communicator. It never changes, so duplicates share it.
#pragma once

#include "mpi-shim/object/comm.h"

#include <stdlib.h>

struct neighbors {
    int count;
    int *ranks;   // In the order of the neighbourhood collectives' blocks.
    int *weights; // NULL unless the graph is distributed and weighted.
};

// In a grid, neighbours 2d and 2d + 1 are the lower and the upper one in dimension d, and may be
// MPI_PROC_NULL or the same rank. What is sent to the one arrives as from the other.
struct topology {
    int references;
    int kind; // MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH.
    struct neighbors sources;
    struct neighbors destinations;
};

static inline int check_topology(MPI_Comm comm) {
    return comm->topology ? MPI_SUCCESS
                          : mpi_error(MPI_ERR_TOPOLOGY, "the communicator has no topology");
}

// Both accept NULL. The first returns its argument.
static inline struct topology *topology_retain(struct topology *topology) {
    if (topology)
        topology->references++;
    return topology;
}

static inline void topology_release(struct topology *topology) {
    if (!topology || --topology->references > 0)
        return;
    free(topology->sources.ranks);
    free(topology->sources.weights);
    free(topology->destinations.ranks);
    free(topology->destinations.weights);
    free(topology);
}
