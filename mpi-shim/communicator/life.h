// SPDX-License-Identifier: LGPL-3.0-or-later
// How communicators begin and end.
#pragma once

#include "mpi-shim/object/comm.h"

// Takes over a reference to each group; `remote` is NULL for an intracommunicator. The error
// handler is that of `parent`.
MPI_Comm comm_create(MPI_Comm parent, MPI_Group group, MPI_Group remote, uint64_t context);

// A collective: gives a window or file a duplicate of an intracommunicator, with nothing attached.
MPI_Comm comm_private_duplicate(MPI_Comm comm);

// MPI_Init calls the first. MPI_Finalize begins with the second, which deletes the attributes of
// MPI_COMM_SELF and then of MPI_COMM_WORLD.
void comms_start(void);
int comms_delete_attributes(void);
