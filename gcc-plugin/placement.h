// SPDX-License-Identifier: GPL-3.0-or-later
// The clauses `kind` and `policy`. They travel in a variable's flags, above the descriptor's own.
#pragma once

#include "gcc-plugin/variables.h"

struct hls_variable;

namespace hls {

// Adds `clause(value)` to the flags, or reports an error and returns false.
bool add_placement(location_t location, const char *clause, const char *value, unsigned *flags);

// Adds the flags of a further directive, unless they contradict the variable's.
void merge_flags(location_t location, variable *known, unsigned flags);

void store_flags(unsigned flags, hls_variable *descriptor);

} // namespace hls
