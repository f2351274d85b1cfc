// SPDX-License-Identifier: LGPL-3.0-or-later
#include "arch-copy.h"

#include "arch.h"

#include <emmintrin.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h>

enum {
    // On AMD, glibc gives up the processor's string copy at the size of the L2 cache, though on
    // Zen 5 its own loop takes a fifth longer.
    LARGEST_STRING_COPY = 256 << 10,
    SMALLEST_UNCACHED_COPY = 1 << 20,
    READ_AHEAD = 2048,
};

static size_t smallest_uncached_copy = SIZE_MAX;

// A copy whose two sides fill the cache evicts its own result. glibc has such a rule too, but can
// take all the caches of an AMD socket for one.
void copy_set_cache_size(size_t bytes) {
    smallest_uncached_copy = bytes ? MAX(bytes / 2, SMALLEST_UNCACHED_COPY) : SIZE_MAX;
}

// Whole lines go straight to memory, which spares reading them first.
static void copy_past_cache(char *to, const char *from, size_t bytes) {
    size_t done = -(uintptr_t)to % HLS_CACHE_LINE;
    memcpy(to, from, done);
    for (; bytes - done >= HLS_CACHE_LINE; done += HLS_CACHE_LINE) {
        __builtin_prefetch(from + done + READ_AHEAD);
#pragma GCC unroll 4
        for (size_t part = 0; part < HLS_CACHE_LINE; part += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + done + part),
                             _mm_loadu_si128((const __m128i *)(from + done + part)));
    }
    _mm_sfence(); // Otherwise a later release would not publish these stores.
    memcpy(to + done, from + done, bytes - done);
}

// On AMD's Zen 3, the string copy is 20 times slower when it writes just ahead of where it reads,
// counting within a page.
static bool string_copy_stalls(const char *to, const char *from) {
    return ((uintptr_t)to - (uintptr_t)from - 1) % HLS_PAGE_SIZE < 31;
}

static void copy_in_pieces(char *to, const char *from, size_t bytes, size_t largest) {
    // Volatile, or the compiler would make a string copy of each piece.
    for (volatile size_t piece; bytes > 0; bytes -= piece, to += piece, from += piece) {
        piece = MIN(bytes, largest);
        memcpy(to, from, piece);
    }
}

void copy_many_bytes(char *to, const char *from, size_t bytes) {
    // MPI forbids buffers that overlap, but programs get away with them under Open MPI.
    if ((uintptr_t)to - (uintptr_t)from < bytes)
        memmove(to, from, bytes);
    else if (bytes >= smallest_uncached_copy)
        copy_past_cache(to, from, bytes);
    else if (string_copy_stalls(to, from))
        copy_in_pieces(to, from, bytes, LARGEST_VECTOR_COPY);
    else
        copy_in_pieces(to, from, bytes, LARGEST_STRING_COPY);
}
