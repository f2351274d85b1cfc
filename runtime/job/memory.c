// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/memory.h"

#include "runtime/job/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__thread struct hls_heap *hls_current_heap;
__thread int hls_own_blocks_depth;

static void *granted(void *block, size_t count, size_t size) {
    if (!block)
        hls_stop(EXIT_FAILURE, "out of memory for %zu items of %zu bytes", count, size);
    return block;
}

void *hls_allocate(size_t count, size_t size) {
    HLS_OWN_BLOCKS;
    return granted(calloc(count ?: 1, size ?: 1), count, size);
}

void *hls_allocate_apart(size_t count, size_t size) {
    HLS_OWN_BLOCKS;
    void *block = NULL;
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) &&
        posix_memalign(&block, 2 * HLS_CACHE_LINE, bytes ?: 1) == 0)
        memset(block, 0, bytes);
    return granted(block, count, size);
}

void *hls_resize(void *block, size_t count, size_t size) {
    HLS_OWN_BLOCKS;
    return granted(reallocarray(block, count ?: 1, size ?: 1), count, size);
}

char *hls_format(const char *format, ...) {
    HLS_OWN_BLOCKS;
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return granted(length < 0 ? NULL : text, strlen(format), 1);
}
