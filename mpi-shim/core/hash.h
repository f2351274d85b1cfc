// SPDX-License-Identifier: LGPL-3.0-or-later
// For hash tables of any capacity whose keys are small numbers.
#pragma once

#include <stdint.h>

// Where the search for a key begins. The golden ratio scatters keys that are evenly spaced.
static inline uint32_t first_probe(uint32_t key, uint32_t capacity) {
    uint32_t hash = key * 2654435769U;
    return (uint64_t)hash * capacity >> 32;
}
