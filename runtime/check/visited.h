// SPDX-License-Identifier: LGPL-3.0-or-later
// A set of aligned addresses, which takes about a bit for each when they lie close together.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// It begins as zeros, and its owner frees `slots`.
struct visited {
    struct visited_slot *slots;
    size_t capacity;
    size_t count;
};

// Adds the address, and returns whether it is new.
bool visit(struct visited *set, const void *address);
