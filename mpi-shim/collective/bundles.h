// SPDX-License-Identifier: LGPL-3.0-or-later
// The small blocks of a gather, scatter or all-to-all travel in one *bundle* per pair of nodes.
//
// Only a block's sender and receiver know its size, and the receiver's room may be larger. So the
// sender decides, and writes a *record* for each block: its size and its bytes, or a mark that it
// will follow in a message of its own.
#pragma once

#include "mpi-shim/collective/plan.h"

// Plans nothing where bundles would save no message.
void plan_bundles(struct plan *plan);

// Whether a bundle has taken the block for that member, or has brought the one from it.
bool has_left_in_bundle(const struct plan *plan, int member, size_t bytes);
bool has_come_in_bundle(const struct plan *plan, int member);
