// SPDX-License-Identifier: LGPL-3.0-or-later
// The layer runs while MPI_Init or any session does, and needs a few handles of either.
#pragma once

#include "runtime/site/mpi/layer.h"

// All ranks of the job.
MPI_Group world_group(void);

// A communicator of the calling rank alone.
MPI_Comm own_comm(void);
