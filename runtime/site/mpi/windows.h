// SPDX-License-Identifier: LGPL-3.0-or-later
// Windows on HLS data. Other ranks may write those at any time, so the MPI gets the open view. The
// checks hear of the writes whose origin shares with their target.
#pragma once

#include "runtime/site/mpi/parties.h"

extern __attribute__((visibility("hidden"))) _Atomic bool has_shared_windows;

// In a dynamic window, a place is an address.
static inline bool may_be_shared_target(MPI_Aint place) {
    return has_shared_windows || (place && may_be_shared((void *)place));
}

// These bracket the MPI's making of a window. The first changes `base` to what the MPI is to get.
// The second takes its result, and returns `error`.
struct party *show_window(MPI_Comm comm, void **base, MPI_Aint size, MPI_Aint unit);
int keep_window(struct party *party, int error, const MPI_Win *window);

void announce_remote_write(MPI_Win window, int target, MPI_Aint place, MPI_Count count,
                           MPI_Datatype type, const char *call);

// Called when MPI has ended.
void stop_windows(void);
