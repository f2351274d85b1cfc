// SPDX-License-Identifier: LGPL-3.0-or-later
// Collective access through views that interleave the members' data in small runs.
//
// The part of the file that the access touches is cut into *windows*, and a few members, the
// *aggregators*, each take one window in each round. A member tells the aggregator where its runs
// lie in the window, and sends or receives their bytes as one message. Only aggregators touch the
// disk, each through its own descriptor.
#pragma once

#include "mpi-shim/io/file.h"

// Whether merging may pay for a view whose tile has this many runs.
bool view_is_fine_grained(const struct view *view, size_t runs);

// Whether a member finds what it has written, whichever member has done so for it.
bool members_share_a_cache(MPI_File file);

// Like disk_transfer, but collective. `memory` may be empty.
int merged_transfer(MPI_File file, bool writing, MPI_Offset position, const struct span *memory,
                    size_t *moved);
