// SPDX-License-Identifier: GPL-3.0-or-later
// The steps of compiling HLS code, in the order in which plugin.cc runs them.
#pragma once

#include "gcc-plugin/gcc.h"

namespace hls {

// Keeps a tree from the garbage collector, which does not see the plugin's own containers.
tree keep(tree node);

// Data of the plugin's own, which the file may get after GCC has analysed it.
tree declare_data(const std::string &symbol, tree type, tree initial);
void define_data(tree decl);

// While parsing. A front end calls declare_scope (variables.h), build_single and build_barrier
// (calls.h), and nothing else.
void register_c_family(const char *plugin);
void register_fortran(const char *plugin);

// Gives a function what the C++ front end expects of one that it finds called.
void make_extern_c(tree function);

// Finds the C++ functions with which OpenMP's hooks copy and destroy what the clause lists. Returns
// false if there are none to call.
bool find_special_members(tree clause, tree type);

// After parsing.
void finish_cxx();
void pin_variables();
void check_initializers();
void refuse_private_initializers();

// Before the interprocedural passes, when every function has a flow graph but no SSA form.
void check_private_state(bool refuses);
void describe_pointers();
void move_initializers();
void define_descriptors();

// Adds a step there, and one in each function as soon as it has SSA form.
void register_analysis(const char *plugin);

// After them.
void retire_variables();
void locate_globals();

// In each function, after its last optimisation on trees.
void guard_function_pointers(function *body);
void show_atomic_stores(function *body);
void lower_accesses(function *body);
void register_profile(const char *plugin); // Adds a pass after those.

// At the end of the assembly file.
void reserve_plain_names();

} // namespace hls
