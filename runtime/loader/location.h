// SPDX-License-Identifier: LGPL-3.0-or-later
// Names a byte of a program or library in a way that is the same in every rank's copy.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>
#include <stddef.h>

struct hls_location {
    const char *module; // The original file's path. One module has one pointer.
    size_t offset;      // From the address at which the copy is loaded.
};

// Returns false when `address` is in no rank's copy of any module.
HLS_EXPORT bool hls_location_of(const void *address, struct hls_location *location);

// As hls_own_function, but a rank that has not opened the function's library gets it unchanged.
void *hls_own_or_borrowed_function(void *function);
