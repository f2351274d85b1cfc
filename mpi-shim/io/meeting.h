// SPDX-License-Identifier: LGPL-3.0-or-later
// A non-blocking collective write may not count on the other members, yet alone it may take a
// system call for each item. So it waits for them for a part of the time that those would take. If
// all come, they merge as the blocking call does. Otherwise each writes alone.
#pragma once

#include "mpi-shim/io/file.h"

// Every member calls this for each such write, and all get the same answer. They must be on one
// node. `bytes` are the caller's own.
bool members_meet_soon(MPI_File file, MPI_Offset bytes);
