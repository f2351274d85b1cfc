// SPDX-License-Identifier: LGPL-3.0-or-later
// Only a thread that uses a table can change it, and a rank may be busy for hours. So in a job
// that adds common descriptors, each table has a sleeping thread, its *clerk*.
// Callers take turns.
#pragma once

void hls_clerks_start(void);

// Starts the clerk of the caller's table.
void hls_hire_clerk(void);

// Moves the caller's descriptor to a number that was free in all tables, and returns that or -1.
int hls_clerks_file(int descriptor);

void hls_clerks_close(int descriptor);
