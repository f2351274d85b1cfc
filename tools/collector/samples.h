// SPDX-License-Identifier: LGPL-3.0-or-later
// Adds up samples of loads, so that the entries grow with the program and not with its run.
#pragma once

#include "tools/collector/raw.h"

// `code` is the address of the instruction, from which the class gets its frame.
void add_sample(struct raw_sample_class class, uintptr_t code, uint64_t latency, uint64_t loads);

// Where loads are not sampled, some simulated misses take their place, without a latency.
void sample_miss(uint64_t key, uintptr_t code, uintptr_t address);
