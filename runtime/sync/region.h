// SPDX-License-Identifier: LGPL-3.0-or-later
// What code that may wait for other ranks needs to know about `single`.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

struct hls_team;

// The "file:line" of the `single` that rank `index` is running, or NULL.
HLS_EXPORT const char *hls_region_site(int index);

// Whether that region keeps rank `other` waiting until it ends.
bool hls_region_parks(int index, int other);

// The team on whose behalf rank `index` is running a `single`, or NULL if no rank skips it.
const struct hls_team *hls_region_team(int index);

// Whether that `single` is its innermost.
bool hls_region_is_exclusive(int index);
