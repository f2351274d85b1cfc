// SPDX-License-Identifier: LGPL-3.0-or-later
// How communicators begin and end.
#pragma once

#include "mpi-shim/p2p/message.h"

// Takes over a reference to each group; `remote` is NULL for an intracommunicator. The error
// handler is that of `parent`.
MPI_Comm comm_create(MPI_Comm parent, MPI_Group group, MPI_Group remote, uint64_t context);

// A collective: gives a window, file or request a duplicate with nothing attached.
MPI_Comm comm_private_duplicate(MPI_Comm comm);

// A collective of `group`, which has the caller and lies within `parent`. Calls that may overlap
// must differ in their tags.
MPI_Comm comm_create_for_group(MPI_Comm parent, MPI_Group group, int tag);

// A collective of two groups, whose leaders are each other's peer on `route`. That matters only
// to the leader, as does `error`, which stops the call in its group.
int intercomm_create(MPI_Comm local, int leader, struct route route, int error, MPI_Comm *comm);

// The caller must be among the ranks.
MPI_Group consecutive_ranks(int first, int size);

// The library's start calls the first. MPI_Finalize begins with the second, which deletes the
// attributes of MPI_COMM_SELF and then of MPI_COMM_WORLD.
void comms_start(void);
int comms_delete_attributes(void);
