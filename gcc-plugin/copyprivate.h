// SPDX-License-Identifier: GPL-3.0-or-later
// The code for the `copyprivate` clause.
#pragma once

#include "gcc-plugin/calls.h"

namespace hls {

// All are null if the `single` copies nothing.
struct copying {
    tree offer;    // For the rank that has run the statement.
    tree take;     // For the others, once it has.
    tree withdraw; // For the first again, once they have.
};

// Returns null, or the reason and the remedy.
const char *obstacle_to_copying(const private_item &item);

copying build_copying(const synchronization &single);

} // namespace hls
