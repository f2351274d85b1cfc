// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/fingerprint.h"

#include "arch.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static bool repeats_every(size_t period, const char *chunk, size_t size) {
    return memcmp(chunk, chunk + period, size - period) == 0;
}

bool is_all_zeros(const char *chunk, size_t size) {
    return *chunk == 0 && repeats_every(1, chunk, size);
}

uint64_t fingerprint_of(const char *chunk, size_t size, size_t position) {
    if (is_all_zeros(chunk, size))
        return ZEROS;
    // If all chunks of a constant array had one place in the pool, each would need its own mapping.
    size_t salt = repeats_every(HLS_CACHE_LINE, chunk, size) ? position % HLS_HUGE_PAGE_SIZE : 0;
    return (XXH3_64bits(chunk, size) + salt) | 2;
}
