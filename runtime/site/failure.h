// SPDX-License-Identifier: LGPL-3.0-or-later
// Ends the job when one rank stops or dies. Open MPI's mpirun does that for any process that fails.
// srun does not, and Hydra only after MPI_Init, and then with the status of some other rank.
#pragma once

#include <stdbool.h>

// Called once, as the rank starts.
void handle_failures(void);

// False before that, and in a child.
bool is_rank_process(void);

// NULL, or what ends the job on all nodes. Set while MPI runs.
extern void (*abort_mpi)(int status);

// For a rank that waits.
void stop_if_dead(int other);

// Called between a last message and an exit that ends the job.
void await_launchers_reading(void);
