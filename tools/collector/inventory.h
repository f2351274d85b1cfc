// SPDX-License-Identifier: LGPL-3.0-or-later
// Describes the last contents of blocks in more detail than their object's digest does.
#pragma once

#include "tools/collector/digest.h"

// Does what digest_block does, and logs the block's raw_parts, raw_block and raw_chunks.
void take_inventory(const struct reading *reading, const struct block *block,
                    struct raw_contents *sum);
