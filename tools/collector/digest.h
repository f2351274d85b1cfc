// SPDX-License-Identifier: LGPL-3.0-or-later
// Hashes the contents of blocks so that ranks can be compared.
#pragma once

#include "tools/collector/ledger.h"
#include "tools/collector/pages.h"

// One pass over some blocks of a ledger, whose lock is held.
struct reading {
    struct ledger *ledger;
    bool is_whole;            // Otherwise only the sample is read.
    bool is_surely_allocated; // So a small block can be read without asking the kernel.
    struct page_window *pages;
};

// Adds the block's contents to `sum`, and by slice to `parts` unless that is NULL. The objects that
// it points to learn of their holder.
void digest_block(const struct reading *reading, const struct block *block,
                  struct raw_contents *sum, struct raw_parts *parts);

void add_contents(struct raw_contents *sum, const struct raw_contents *more);
