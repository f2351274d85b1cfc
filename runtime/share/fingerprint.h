// SPDX-License-Identifier: LGPL-3.0-or-later
// Fingerprints only nominate chunks. Before one is merged, its bytes are compared.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZEROS = 1 // The fingerprint of zeros alone. None is 0.
};

bool is_all_zeros(const char *chunk, size_t size);

// `position` is the chunk's in its region.
uint64_t fingerprint_of(const char *chunk, size_t size, size_t position);
