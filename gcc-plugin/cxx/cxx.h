// SPDX-License-Identifier: GPL-3.0-or-later
// What the pragma parser needs of the C++ front end.
#pragma once

#include "gcc-plugin/c-family/c-family.h"

namespace hls::cxx {

void register_events(const char *plugin);

// Finds `scope::name`, where `scope` is what an earlier look-up gave. Returns null if there is
// none.
tree global_scope();
tree look_inside(tree scope, tree name);

// Whether look_inside gave a name that only an instantiation can resolve.
bool is_dependent_name(tree found);

// Like declare_scope, but in a template it applies to each instantiation.
void give_scope(location_t location, tree decl, unsigned scope, unsigned flags);

bool is_among_statements();
bool check_listed(const std::vector<mention> &mentions);
void begin_single(const synchronization &single, const std::vector<mention> &mentions);
void add_barrier(const synchronization &barrier, const std::vector<mention> &mentions);

} // namespace hls::cxx
