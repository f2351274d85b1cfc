// SPDX-License-Identifier: GPL-3.0-or-later
// The HLS variables of the file being compiled.
#pragma once

#include "gcc-plugin/gcc.h"

namespace hls {

struct variable {
    tree decl;
    location_t location; // Of its first directive.
    unsigned scope;      // enum hls_scope
    unsigned flags;      // enum hls_variable_flag

    // Set by define_descriptors.
    std::string symbol; // Of the descriptor.
    tree descriptor;    // Null unless this file defines the variable.
};

// By DECL_UID, so that the output does not depend on addresses.
extern std::map<unsigned, variable> variables;

// Returns null for any other tree.
variable *find_variable(const_tree node);

bool mentions_variable(tree expression);

// Makes `decl` an HLS variable, or reports why it cannot be one.
void declare_scope(location_t location, tree decl, unsigned scope, unsigned flags);

// As a directive spells it: "cache level(2)".
std::string scope_name(unsigned scope);

} // namespace hls
