// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions that the ranks' clones call in place of those of shared libraries.
#pragma once

struct replacement {
    const char *name;
    void *function;
};

// Each list ends with a NULL name.
extern const struct replacement allocation_replacements[];
extern const struct replacement access_replacements[];
