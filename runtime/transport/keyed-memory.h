// SPDX-License-Identifier: LGPL-3.0-or-later
// Lets ranks of a node that agree on a key share a block of memory without exchanging a message.
#pragma once

#include "runtime/export.h"

#include <stddef.h>
#include <stdint.h>

// Returns the key's block, which the first caller makes: zeroed, and aligned for HLS_APART.
// Callers must agree on `size`.
HLS_EXPORT void *hls_keyed_memory_join(uint64_t key, size_t size);

// Each of the key's `members` calls this once, whether it has joined or not. The last frees the
// block.
HLS_EXPORT void hls_keyed_memory_leave(uint64_t key, int members);

// For a key whose members are not known: undoes one join, and frees the block if none is left.
HLS_EXPORT void hls_keyed_memory_release(uint64_t key);

// Keys below this are for the caller to fix in advance.
#define HLS_FIRST_FRESH_KEY ((uint64_t)1 << 36)
#define HLS_KEY_BITS 48
// Keys with this bit are for the caller to derive from what the block holds.
#define HLS_CONTENT_KEY ((uint64_t)1 << 63)

// The first of `count` consecutive keys that no rank of the job has been given before.
HLS_EXPORT uint64_t hls_fresh_keys(unsigned count);
