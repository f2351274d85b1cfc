// SPDX-License-Identifier: LGPL-3.0-or-later
// An index of heap blocks by address that is fast enough for millions of small ones. A small block
// is known here alone. A larger one is in its ledger's tree, and has a *mark* here.
#pragma once

#include "tools/collector/ledger.h"

struct shadow *make_shadow(void);

// Whether the calling rank's ledger may have a live heap block that starts there. It needs no lock.
bool may_have_block(uintptr_t start);

// What follows needs the ledger's lock, and does nothing if it has no shadow.

// Returns false if the block must go to the tree, and be marked.
bool add_small_block(struct ledger *ledger, struct object *object, uintptr_t start, size_t size);
void mark_block(struct ledger *ledger, const struct block *block);

// Fills `block` with the small one that holds the address, live or not, if there is any.
bool find_small_block(const struct ledger *ledger, uintptr_t address, struct block *block);

// For both sorts. It leaves the counts to the caller.
void end_in_shadow(struct ledger *ledger, uintptr_t start);

// Visits the live ones whose ordinal is below `first` or a multiple of `period`, a power of two.
void visit_small_blocks(const struct ledger *ledger, size_t first, size_t period,
                        block_visitor *visitor, void *context);
