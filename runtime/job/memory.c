// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/memory.h"

#include "runtime/job/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__thread struct hls_heap *hls_current_heap;

static struct hls_heap *leave_heap(void) {
    struct hls_heap *heap = hls_current_heap;
    hls_current_heap = NULL;
    // The compiler takes malloc for a built-in that reads no globals, and would drop the store.
    __asm__ volatile("" ::: "memory");
    return heap;
}

static void *return_to_heap(struct hls_heap *heap, void *block, size_t count, size_t size) {
    __asm__ volatile("" ::: "memory");
    hls_current_heap = heap;
    if (!block)
        hls_stop(EXIT_FAILURE, "out of memory for %zu items of %zu bytes", count, size);
    return block;
}

void *hls_allocate(size_t count, size_t size) {
    struct hls_heap *heap = leave_heap();
    return return_to_heap(heap, calloc(count ?: 1, size ?: 1), count, size);
}

void *hls_allocate_apart(size_t count, size_t size) {
    struct hls_heap *heap = leave_heap();
    void *block = NULL;
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) &&
        posix_memalign(&block, 2 * HLS_CACHE_LINE, bytes ?: 1) == 0)
        memset(block, 0, bytes);
    return return_to_heap(heap, block, count, size);
}

void *hls_resize(void *block, size_t count, size_t size) {
    struct hls_heap *heap = leave_heap();
    return return_to_heap(heap, reallocarray(block, count ?: 1, size ?: 1), count, size);
}

char *hls_format(const char *format, ...) {
    struct hls_heap *heap = leave_heap();
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return return_to_heap(heap, length < 0 ? NULL : text, strlen(format), 1);
}
