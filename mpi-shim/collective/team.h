// SPDX-License-Identifier: LGPL-3.0-or-later
// What the rest of the shim sees of a communicator's collective state.
#pragma once

#include "mpi-shim/core/mpi.h"

#pragma GCC visibility push(hidden)

// Called when a communicator is destroyed, whether or not it has a team yet.
void team_leave(MPI_Comm comm);

#pragma GCC visibility pop
