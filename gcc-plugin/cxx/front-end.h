// SPDX-License-Identifier: GPL-3.0-or-later
// The C++ front end's own trees, and what the files of this folder share.
#pragma once

// cp-tree.h insists on coming before c-common.h.
// clang-format off
#include "gcc-plugin/gcc.h"
#include <cp/cp-tree.h>
#include "gcc-plugin/cxx/cxx.h"
#include "gcc-plugin/plugin.h"
// clang-format on

namespace hls::cxx {

// Makes the parser read `while (condition)` next. The pragma must have been read to its end.
void inject_loop(location_t location, tree condition);

// Make construction and destruction happen once per instance: the first for the definitions
// outside functions so far, and the second for the code that GCC has put in a function.
void share_pending_constructors();
void share_lifetimes(tree function);

} // namespace hls::cxx
