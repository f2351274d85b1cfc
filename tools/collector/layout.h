// SPDX-License-Identifier: LGPL-3.0-or-later
// The shape of the job's first node, and where its large blocks are.
#pragma once

#include "tools/collector/ledger.h"

void log_machine(void);

// For a block that is about to be freed. It needs the ledger's lock.
void log_residence(const struct ledger *ledger, const struct block *block);

// For all variables and remaining blocks, once the ranks have exited. It also makes objects of the
// variables that no measurement has met, on every node.
void log_last_residences(void);
