// SPDX-License-Identifier: LGPL-3.0-or-later
// What the replaced functions of the allocator tell the ledgers, for threads and processes alike.
// Memory must be given up before it is given back, or another thread could have it already.
#pragma once

#include "tools/collector/ledger.h"

// Returns `start`, which may be NULL. `defined` is how many bytes there have a defined value.
void *adopt(void *start, size_t size, size_t defined, const uintptr_t *return_slot);
void disown(const void *start);

// Returns how many bytes realloc keeps.
size_t disown_for_resize(void *start, size_t size);

// These take and return what mmap does. Only private, writable mappings are followed.
void *adopt_mapping(void *start, size_t size, int protection, int flags,
                    const uintptr_t *return_slot);
void disown_pages(const void *start, size_t size);

// The same for pages that may no longer be read, such as the guard page of a coroutine's stack.
void lose_pages(const void *start, size_t size);

// Calls `remap`, which is mremap.
typedef void *remapper(void *start, size_t size, size_t new_size, int flags, ...);
void *follow_remap(remapper *remap, void *start, size_t size, size_t new_size, int flags,
                   void *target, const uintptr_t *return_slot);

// What else is done with each block of the tree, under the ledger's lock. `site` may be NULL.
typedef void block_observer(struct ledger *ledger, struct block *block, const struct site *site);
extern block_observer *block_begins, *block_ends;
