// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the block that holds an address. Variables enter a ledger when they are first asked for.
#pragma once

#include "tools/collector/ledger.h"

// Only a live block, or NULL. It needs the ledger's lock.
const struct block *find_block(struct ledger *ledger, uintptr_t address);
