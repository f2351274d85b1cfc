// SPDX-License-Identifier: GPL-3.0-or-later
// What the C and C++ front ends have in common: the pragmas and the trees of statements.
#pragma once

// c-common.h insists on coming before diagnostic-core.h.
// clang-format off
#include "gcc-plugin/gcc.h"
#include <c-family/c-common.h>
#include <c-family/c-pragma.h>
#include "gcc-plugin/calls.h"
// clang-format on

namespace hls {

// A name in a pragma. In a C++ template it may stand for another variable in each instantiation.
struct mention {
    tree decl;
    location_t location;
};

void report_not_shared(const mention &item);

// A pragma's handler cannot parse the statement that follows. Instead the parser is made to read
// `while (marker(number))` before it, and finish_regions turns that loop into the `single`.
// C++ leaves `listed` empty and passes the variables' addresses after the number, so that
// templates substitute them. Its `barrier` is the same call without the loop.
tree single_marker();
unsigned number_directive(const synchronization &directive);
void finish_regions(tree function);

// Makes the C parser read that loop's head next. The pragma must have been read to its end.
void inject_c_loop(tree marker, unsigned number);

} // namespace hls
