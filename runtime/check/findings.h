// SPDX-License-Identifier: LGPL-3.0-or-later
// The writes that --check has found.
#pragma once

#include <stdbool.h>

// What was written.
struct target {
    const char *name; // Of the variable, or of the one that leads to the block.
    bool is_block;
    const char *site; // Of the `single` that allocated the block, or NULL.
};

// Returns how often the calling rank has now been seen to write `target` at `line`, which is kept.
unsigned add_finding(const char *line, struct target target);
