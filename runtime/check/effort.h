// SPDX-License-Identifier: LGPL-3.0-or-later
// Watching `concurrent` data takes faults, so by default each thread spends about a hundredth of
// its time on that, beyond a first allowance. --check spends what it takes.
#pragma once

#include <stdbool.h>

// Notes that the calling thread has taken a fault, or a fault and a single step.
void spend_on_fault(bool with_step);

bool can_afford_faults(void);

// Never under a debugger, which would take the trap for its own.
bool can_afford_steps(void);
