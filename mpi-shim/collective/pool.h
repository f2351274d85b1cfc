// SPDX-License-Identifier: LGPL-3.0-or-later
// Memory that a team's members on a node share during one call, so that a table of all members
// is held once on each node. The first of them, the pool's *keeper*, fills it and the others read
// it. Every member calls these in order; only pool_gather may be left out.
#pragma once

#include "mpi-shim/object/comm.h"

// Returns NULL except to a keeper.
void *pool_open(MPI_Comm comm, size_t bytes);

// Fills each pool with the bytes of all members, in order.
void pool_gather(MPI_Comm comm, const void *own, size_t bytes, void *pool);

// Gives each member the pool of its keeper.
const void *pool_share(MPI_Comm comm, void *pool);

void pool_close(const void *pool);
