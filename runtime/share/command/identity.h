// SPDX-License-Identifier: LGPL-3.0-or-later
// Which job this process is a rank of, before MPI_Init, from what the launcher has told it.
#pragma once

#include "runtime/share/protocol.h"

// Fills in a value for JOB_VARIABLE that is the same for the job's ranks on this node, and for no
// other process. Returns how many those are, or 0 if that is not known.
int identify_job(char job[2 * WORD_LENGTH + 1], bool is_alone);
