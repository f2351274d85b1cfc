// SPDX-License-Identifier: LGPL-3.0-or-later
// Hashes the contents of blocks so that ranks can be compared.
#pragma once

#include "tools/collector/ledger.h"
#include "tools/collector/pages.h"

enum {
    LARGEST_SHORT = 128, // For such a piece, calling XXH3 would cost more than hashing.
    // The sample is the start of an object's first blocks, and one piece in so many of the rest.
    SAMPLED_START = 16,
    SAMPLE_PERIOD = 32,
};

// One pass over some blocks of a ledger, whose lock is held.
struct reading {
    struct ledger *ledger;
    bool is_whole;            // Otherwise only the sample is read.
    bool is_surely_allocated; // So a small block can be read without asking the kernel.
    struct page_window *pages;
};

// The piece's hashes do not depend on which block of its object this is.
typedef void piece_visitor(size_t offset, const struct raw_contents *piece, void *context);

// Adds the block's contents to `sum`. The objects that it points to learn of their holder. `visit`
// may be NULL.
void digest_block(const struct reading *reading, const struct block *block,
                  struct raw_contents *sum, piece_visitor *visit, void *context);

// The same, faster, for a short block of the heap that is surely allocated and read whole.
void digest_short_block(const struct reading *reading, const struct block *block,
                        struct raw_contents *sum);

// A quick hash, never 0, of some pages of a readable block. What looks like an address is left out.
uint64_t glance_at(const struct block *block);

// A program at a fixed address has some of its heap there too.
extern uintptr_t low_heap_start;

void add_contents(struct raw_contents *sum, const struct raw_contents *more);
