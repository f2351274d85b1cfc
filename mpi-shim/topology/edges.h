// SPDX-License-Identifier: LGPL-3.0-or-later
// Brings the edges of a graph, which any member may name, to the members at their ends.
#pragma once

#include "mpi-shim/object/comm.h"

#include <limits.h>

struct edge {
    int source;
    int destination;
    int weight;
    // Set by exchange_edges.
    int recipient;
    int author;
    int number; // Among its author's.
};

enum {
    INTS_PER_EDGE = sizeof(struct edge) / sizeof(int),
    MOST_EDGES_GIVEN = INT_MAX / (2 * INTS_PER_EDGE),
};

struct edges {
    int count;
    struct edge *items;
};

// A collective: returns the edges that touch the caller, in a new array. Both ends of parallel
// edges get them in one order.
struct edges exchange_edges(MPI_Comm comm, struct edges given);
