// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "arch.h"

// Marks what HLS's other libraries or programs call; the rest is hidden. What libhls.map does not
// list is private.
#define HLS_EXPORT __attribute__((visibility("default")))

// Processors fetch lines in aligned pairs, so data that different ranks write is this far apart.
#define HLS_APART _Alignas(2 * HLS_CACHE_LINE)

// For code that runs where a sanitizer cannot, or reads what it would object to.
#define HLS_UNSANITIZED __attribute__((no_sanitize("address", "thread")))
