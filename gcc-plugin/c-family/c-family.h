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
// C++ leaves `listed` empty and passes the addresses of all variables after the number, so that
// templates substitute them. Its `barrier` is the same call without the loop.
tree single_marker();
unsigned number_directive(const synchronization &directive);
// Describes the first token of the statement of the latest directive.
void note_statement(location_t location, bool may_be_declaration);
void finish_regions(tree function);

// The marker's call if the condition is one, or else null; and the number in such a call.
tree marker_call_in(tree condition);
int marker_number(tree call);

// Make the C parser read that loop's head next, or the marker's call as a statement. The pragma
// must have been read to its end.
void inject_c_loop(location_t location, unsigned number);
void inject_c_call(location_t location, unsigned number);

// Where the C parser has turned marked loops of this list into gotos, makes them loops again.
void restore_marked_loops(tree statements);

// Together these refuse a pragma that the C parser has parted from the statement after it.
void add_probes(location_t location);
void remove_twin_probes(tree statements);
void refuse_lone_probe(tree statement);

} // namespace hls
