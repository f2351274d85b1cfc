// SPDX-License-Identifier: LGPL-3.0-or-later
// The malloc family. Small blocks pass to the next allocator for the price of a test and a jump.
#include "runtime/export.h"
#include "runtime/share/program/next.h"
#include "runtime/share/program/regions.h"
#include "runtime/share/program/rows.h"

#include <string.h>
#include <sys/param.h>

#define CALLER __builtin_return_address(0)

static inline void *allocate(struct wish wish, const void *caller) {
    if (__builtin_expect(wish.size < SMALLEST_ROW, true) || !powerof2(wish.alignment))
        return NULL;
    if (wish.size >= SMALLEST_REGION)
        return allocate_block(wish);
    // Other allocators have more ways to free a block, which would not know a row.
    return next_allocator.is_glibc ? allocate_row(wish, caller) : NULL;
}

HLS_EXPORT void *malloc(size_t size) {
    return allocate((struct wish){.size = size}, CALLER) ?: ALLOCATOR(malloc)(size);
}

HLS_EXPORT void *calloc(size_t count, size_t size) {
    struct wish wish = {.zero = true};
    void *block = __builtin_mul_overflow(count, size, &wish.size) ? NULL : allocate(wish, CALLER);
    return block ?: ALLOCATOR(calloc)(count, size);
}

HLS_EXPORT void *memalign(size_t alignment, size_t size) {
    return allocate((struct wish){size, .alignment = alignment}, CALLER)
               ?: ALLOCATOR(memalign)(alignment, size);
}

HLS_EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    void *block = alignment ? allocate((struct wish){size, .alignment = alignment}, CALLER) : NULL;
    return block ?: ALLOCATOR(aligned_alloc)(alignment, size);
}

HLS_EXPORT int posix_memalign(void **result, size_t alignment, size_t size) {
    void *block = alignment >= sizeof(void *)
                      ? allocate((struct wish){size, .alignment = alignment}, CALLER)
                      : NULL;
    if (!block)
        return ALLOCATOR(posix_memalign)(result, alignment, size);
    *result = block;
    return 0;
}

HLS_EXPORT void free(void *pointer) {
    if (__builtin_expect(is_block(pointer), false))
        free_block(pointer);
    else if (__builtin_expect(is_row(pointer), false))
        free_row(pointer);
    else
        ALLOCATOR(free)(pointer);
}

HLS_EXPORT size_t malloc_usable_size(void *pointer) {
    if (is_block(pointer))
        return block_size(pointer);
    return is_row(pointer) ? row_size(pointer) : ALLOCATOR(malloc_usable_size)(pointer);
}

static void *move(void *old, size_t old_size, void *new, size_t size) {
    if (new) {
        memcpy(new, old, MIN(size, old_size));
        free(old);
    }
    return new;
}

HLS_EXPORT void *realloc(void *old, size_t size) {
    if (!old)
        return allocate((struct wish){.size = size}, CALLER) ?: ALLOCATOR(realloc)(NULL, size);
    bool is_large = size >= SMALLEST_REGION;
    if (is_block(old) && is_large)
        return resize_block(old, size);
    bool is_ours = is_block(old) || is_row(old);
    if (is_ours && size == 0) {
        free(old);
        return NULL;
    }
    if (!is_ours && (!is_large || ALLOCATOR(malloc_usable_size)(old) >= SMALLEST_REGION))
        return ALLOCATOR(realloc)(old, size);
    void *new = is_large ? allocate_block((struct wish){.size = size}) : NULL;
    return move(old, malloc_usable_size(old), new ?: ALLOCATOR(malloc)(size), size);
}
