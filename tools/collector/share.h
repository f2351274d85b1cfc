// SPDX-License-Identifier: LGPL-3.0-or-later
// What --share does in the job.
#pragma once

#include "tools/collector/ledger.h"

void start_sharing(void);

// The calling rank enters a collective of all ranks.
void compare_at_collective(const char *call);

// For ranks that never called MPI_Finalize, once all have exited.
void compare_at_exit(void);

// These need the ledger's lock. The first zeroes a new block from byte `from` on, since what malloc
// left there would differ between ranks. The second is called while the block can still be read.
void clear_block(const struct ledger *ledger, const struct block *block, size_t from);
void compare_before_free(struct ledger *ledger, const struct block *block);
