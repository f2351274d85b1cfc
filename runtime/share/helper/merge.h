// SPDX-License-Identifier: LGPL-3.0-or-later
// The changes to the program's mappings, which are made in batches while it is stopped.
#pragma once

#include "runtime/share/protocol.h"

enum action {
    SHARE,  // Map the pool's pages, at the place of the verdict.
    CLEAR,  // Give back pages of zeros.
    DETACH, // Put private pages that are in a mapping of the pool into an anonymous one.
};

void queue_change(struct place place, enum action action, struct verdict where);
int64_t queued_bytes(void);
int64_t queued_since(void);

// Only while the program is held. Returns false if another batch would fail too.
bool merge_queue(void);

// Whether the program would have had them without sharing.
bool wants_huge_pages(void);
