// SPDX-License-Identifier: GPL-3.0-or-later
// What tampering.c and races.c tell each other.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

// The time between comparing some pages and replacing them.
struct window {
    _Atomic uintptr_t start, end; // It is held open, once, for pages among these.
    _Atomic uintptr_t open_at;
    _Atomic bool has_written; // Closes it early.
    _Atomic bool has_closed;
};
