// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the blocks that a variable leads to as a garbage collector would: any word that holds an
// address in a block counts as a pointer. Needs the lock of blocks.c.
#pragma once

#include "runtime/storage/variables.h"

// Makes `root` the root of all that it leads to and that has none yet. Returns the work that this
// took, in words read.
size_t claim_blocks(const struct hls_copy *root);

// Whether `root` leads to the block by a path that can be found with so little work.
bool leads_to(const struct hls_copy *root, const char *block, size_t work);
