// SPDX-License-Identifier: LGPL-3.0-or-later
// MPI runs on a rank while it has a *user*: MPI_Init until MPI_Finalize, or a session.
#pragma once

// The rank's calls are as safe for threads as the highest `level` so far asks.
void add_user(const char *function, int level);
void remove_user(void);
