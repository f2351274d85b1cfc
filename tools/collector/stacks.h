// SPDX-License-Identifier: LGPL-3.0-or-later
// What the calling thread's stack says about who allocates, and whose a local variable is.
#pragma once

#include "arch-frames.h"
#include "tools/collector/raw.h"

struct site {
    uint64_t key; // The same on all ranks, and 0 for a call by HLS itself.
    struct raw_stack stack;
    uint64_t innermost_key; // Of the first frame alone.
    bool has_users_code;
    bool is_in_mpi;
    struct object *object; // NULL, or of its small private blocks.
};

// Where a function of the collector keeps its return address.
#define RETURN_SLOT() ((const uintptr_t *)((char *)__builtin_dwarf_cfa() + HLS_RETURN_SLOT))

// The calls that led to the function with that return slot. The result lasts until the next call.
struct site *site_of_call(const uintptr_t *return_slot);

// The same if the thread remembers them, and otherwise NULL. It allocates nothing.
struct site *recent_site_of_call(const uintptr_t *return_slot);

// The calls of the program that led into HLS.
struct site site_in_program(void);

// The function whose frame holds `address`, or NULL. The result lasts until the next call.
const struct site *site_of_local(uintptr_t address);
