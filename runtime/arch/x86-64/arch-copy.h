// SPDX-License-Identifier: LGPL-3.0-or-later
// Copies consecutive bytes with memcpy, except where a processor is known to do better without it.
// It is linked into libmpi, so that a message pays for no call into another library.
#pragma once

#include <stddef.h>
#include <string.h>

// Up to here the C library copies with plain vector instructions.
enum {
    LARGEST_VECTOR_COPY = 2048
};

// `bytes` is the size of the last cache, or 0 if that is unknown.
void copy_set_cache_size(size_t bytes);

void copy_many_bytes(char *to, const char *from, size_t bytes);

// With no bytes, the addresses may be NULL. One number takes less time than a call.
static inline void copy_bytes(char *to, const char *from, size_t bytes) {
    // NOLINTBEGIN(clang-analyzer-core.NonNullParamChecker)
    if (bytes == sizeof(double))
        memcpy(to, from, sizeof(double));
    else if (bytes == sizeof(int))
        memcpy(to, from, sizeof(int));
    else if (bytes > LARGEST_VECTOR_COPY)
        copy_many_bytes(to, from, bytes);
    else if (bytes > 0)
        memcpy(to, from, bytes);
    // NOLINTEND(clang-analyzer-core.NonNullParamChecker)
}
