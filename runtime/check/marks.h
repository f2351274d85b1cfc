// SPDX-License-Identifier: LGPL-3.0-or-later
// What the checks know of each shared block, in about a bit. Blocks go by their starts, and all
// but the first function need the lock of blocks.c.
#pragma once

#include <stdbool.h>

struct hls_copy;

// If not, the block has no root and is not kept.
bool may_have_marks(const char *block);

// The variable from which a search came to the block, or NULL.
const struct hls_copy *root_of(const char *block);
void set_root(const char *block, const struct hls_copy *root);
void forget_roots(void);

// A *kept* block is one that a rank has freed, while others may still read it.
bool is_kept(const char *block);
void keep(const char *block);

// Calls `release` with each kept block that has no root, and which is then no longer kept.
void sweep_kept(void (*release)(char *block));
