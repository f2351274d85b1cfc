// SPDX-License-Identifier: LGPL-3.0-or-later
// A field that was never set may happen to point to private data, and does no harm. Where that
// cannot be ruled out, the pointer becomes a *trap*: an address at which any access faults.
#pragma once

#include "runtime/check/targets.h"
#include "runtime/storage/variables.h"

// A pointer to private data, and where it was found.
struct stray {
    const struct hls_copy *holder;
    const char *region; // "the 'single'" or "its initialiser".
    const char *site;
    enum target target;
    const char *address;
};

// Traps keep the distances between pointers.
const char *set_trap(struct stray stray);

void report_stray(struct stray stray);
