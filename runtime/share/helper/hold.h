// SPDX-License-Identifier: LGPL-3.0-or-later
// Holding the program stops all that could write to its unpinned pages, until the round ends.
#pragma once

#include <stdbool.h>

// If it cannot, it pauses the work and returns false.
bool hold_program(void);
void release_program(void);

// For wherever the helper may take long while the program runs.
void hold_if_outrun(void);
