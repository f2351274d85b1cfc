// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "mpi-shim/io/file.h"

// Moves the bytes of `memory` to or from the view's stream at `position`, as one access of atomic
// mode. `moved` falls short where a read meets the end of the file.
int disk_transfer(MPI_File file, const struct view *view, bool writing, MPI_Offset position,
                  const struct span *memory, size_t *moved);
