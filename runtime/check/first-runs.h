// SPDX-License-Identifier: LGPL-3.0-or-later
// A mistake mostly shows when a region first runs, and a region that runs often must be cheap.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    FIRST_RUNS = 2,
    SITE_SLOTS = 4096, // The smallest page, so a site has the same slot in every clone.
};

struct runs {
    _Atomic unsigned char counts[SITE_SLOTS];
};

// Counts a run of the `single` at `site`, or with NULL of an initialiser. Later runs only read.
static inline bool is_among_first_runs(struct runs *runs, const char *site) {
    _Atomic unsigned char *count = &runs->counts[(uintptr_t)site % SITE_SLOTS];
    return !site || (*count < FIRST_RUNS && ++*count);
}
