// SPDX-License-Identifier: LGPL-3.0-or-later
// What the instruction at which a write has faulted is about to do.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

enum {
    WIDEST_STORE = 64 // But for repeated ones.
};

struct store {
    size_t size; // From the address of the fault on. 1 where that is all that is sure.
    bool is_atomic;
    bool may_be_atomic; // A relaxed or release store looks the same.
    bool is_repeated;   // One instruction fills or copies a block, and would trap for each item.
};

struct store describe_store(const ucontext_t *context);

// Does the work of a repeated store, so that the thread finds none left.
void finish_repeated_store(ucontext_t *context, struct store store);
