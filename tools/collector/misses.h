// SPDX-License-Identifier: LGPL-3.0-or-later
// Charges last-level misses to objects.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void start_misses(void);

// Counts a miss of the calling rank, unless that is outside the program's marked regions.
// `code` is in the function that made the access.
void count_miss(uintptr_t address, bool is_store, uintptr_t code);

// hls_profile_start and hls_profile_stop.
void start_region(void);
void stop_region(void);
