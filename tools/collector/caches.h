// SPDX-License-Identifier: LGPL-3.0-or-later
// The simulated caches of the node.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Builds them, and sets hls_profile_limit.
void start_caches(void);

// Passes an access of rank `index` through its caches, and returns true if none had the line. The
// address's lot must be under the limit.
bool misses_all_caches(int index, uintptr_t address);
