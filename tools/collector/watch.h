// SPDX-License-Identifier: LGPL-3.0-or-later
// Keeps the program's pages read-only, so that writes to them fault. All needs the ledger's lock.
#pragma once

#include "tools/collector/ledger.h"

// How to allocate a block so that all of it can be watched: 0, or the multiple that its address and
// size must be. It needs no lock.
size_t alignment_for_watch(const struct site *site, size_t size);

void watch_block(struct ledger *ledger, struct block *block);
void watch_image(struct image *image);
void unwatch_block(struct ledger *ledger, struct block *block);

// Needs no lock in a forked child.
void unwatch_all(struct ledger *ledger);

// NULL if the address is not watched.
struct watch *watch_at(const struct ledger *ledger, uintptr_t address);

// These take the pages that the bytes touch, as far as they belong to the watch of the first byte.
// What `leave_open` has opened closes with `close_all` at the latest.
void open_pages(const struct ledger *ledger, struct span bytes);
void close_pages(const struct ledger *ledger, struct span bytes);
void leave_open(struct ledger *ledger, struct span bytes);
void close_all(struct ledger *ledger);
