// SPDX-License-Identifier: LGPL-3.0-or-later
// A datatype that is made of addresses may be *mixed*: it reaches both HLS data and private memory.
// No one distance leads from such a buffer to the open view, so the MPI gets it as it is.
#pragma once

#include "runtime/site/mpi/pieces.h"

// Whether the program has committed a datatype that is wide enough to be one.
extern _Atomic bool has_wide_types;

// Calls `visit` for the parts of any piece that are HLS data. Their types last only that long.
void visit_shared_parts(const struct piece *piece, void (*visit)(struct piece part, void *context),
                        void *context);
