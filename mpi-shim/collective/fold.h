// SPDX-License-Identifier: LGPL-3.0-or-later
// Combines the sources' inputs, always from the first to the last, so that results repeat.
#pragma once

#include "mpi-shim/collective/collective.h"

// Both reduce `count` items of the result from `first` on, once all members have arrived. One
// writes the member's own output, and the other those of all `outputs`.
void fold_for_self(const struct collective *collective, size_t first, size_t count);
void fold_for_all(const struct collective *collective, size_t first, size_t count);
