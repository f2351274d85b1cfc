// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells the misses that a prefetcher would foresee from those that wait for the memory's latency.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Notes a miss of the calling thread, and returns whether it continues one of the thread's streams.
bool continues_stream(uintptr_t address);
