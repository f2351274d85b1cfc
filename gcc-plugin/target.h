// SPDX-License-Identifier: GPL-3.0-or-later
// Everything that depends on the processor and its assembler.
#pragma once

#include "gcc-plugin/variables.h"

namespace hls {

bool target_is_supported();

// A statement that sets `result`, an SSA name, to the address of the calling rank's instance.
gimple *build_access(const variable &item, tree result);

// A GENERIC statement that sets the variable `result` to the address of the descriptor.
tree build_descriptor_address(const variable &item, tree result);

// Defines `name` as an empty thread-local symbol, with the binding and visibility of `model`.
void output_reserved_name(const char *name, const_tree model);

} // namespace hls
