// SPDX-License-Identifier: LGPL-3.0-or-later
// The malloc family of the whole process. It has to be in the host, ahead of every other library,
// because the C library itself frees and resizes blocks that programs hand it (getline does).
//
// New blocks come from the thread's current HLS heap, if it has one, and old ones go back to where
// their address says. All else passes to the next allocator, which may be a preloaded one or a
// sanitizer's, for the price of a test and a jump.
#include "runtime/host/host.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/storage/heap.h"
#include "runtime/storage/shared.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// Whether the caller of the enclosing function gets its block from an HLS heap.
#define WANTS_HEAP()                                      \
    (__builtin_expect(hls_current_heap != NULL, false) && \
     !hls_allocates_for_libc(__builtin_return_address(0)))

#define NEXT(function) \
    (__builtin_expect(!next.function, false) ? find_next() : (void)0, next.function)

static struct {
    typeof(malloc) *malloc;
    typeof(free) *free;
    typeof(calloc) *calloc;
    typeof(realloc) *realloc;
    typeof(memalign) *memalign;
    typeof(aligned_alloc) *aligned_alloc;
    typeof(posix_memalign) *posix_memalign;
    typeof(malloc_usable_size) *malloc_usable_size;
} next;

// Runs at the first call, before there are threads. It finds them all at once, because dlsym
// frees the message of an earlier failure, and so needs `free` to work.
__attribute__((cold, noinline)) static void find_next(void) {
    next.free = dlsym(RTLD_NEXT, "free");
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.malloc_usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
}

// An overflow gives a size that no allocator grants.
static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

// As in the C library, an alignment that is no power of two means the next one.
static void *allocate_aligned(size_t alignment, size_t size) {
    size_t power = 1;
    while (power < alignment && power <= SIZE_MAX / 2)
        power *= 2;
    return hls_heap_allocate(hls_current_heap, size, power, false);
}

HLS_EXPORT void *malloc(size_t size) {
    if (WANTS_HEAP())
        return hls_heap_allocate(hls_current_heap, size, 0, false);
    return NEXT(malloc)(size);
}

HLS_EXPORT void *calloc(size_t count, size_t size) {
    if (WANTS_HEAP())
        return hls_heap_allocate(hls_current_heap, product(count, size), 0, true);
    return NEXT(calloc)(count, size);
}

HLS_EXPORT void free(void *block) {
    if (__builtin_expect(hls_is_shared(block), false))
        hls_heap_free(block);
    else
        NEXT(free)(block);
}

// A private block stays private, since it may be a library's own.
HLS_EXPORT void *realloc(void *block, size_t size) {
    if (!block && WANTS_HEAP())
        return hls_heap_allocate(hls_current_heap, size, 0, false);
    if (!hls_is_shared(block))
        return NEXT(realloc)(block, size);
    if (size > 0)
        return hls_heap_resize(block, size);
    hls_heap_free(block);
    return NULL;
}

HLS_EXPORT void *reallocarray(void *block, size_t count, size_t size) {
    return realloc(block, product(count, size));
}

HLS_EXPORT void *memalign(size_t alignment, size_t size) {
    return WANTS_HEAP() ? allocate_aligned(alignment, size) : NEXT(memalign)(alignment, size);
}

HLS_EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    return WANTS_HEAP() ? allocate_aligned(alignment, size) : NEXT(aligned_alloc)(alignment, size);
}

HLS_EXPORT int posix_memalign(void **result, size_t alignment, size_t size) {
    if (!WANTS_HEAP())
        return NEXT(posix_memalign)(result, alignment, size);
    if (alignment < sizeof(void *) || !powerof2(alignment))
        return EINVAL;
    void *block = allocate_aligned(alignment, size);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

HLS_EXPORT void *valloc(size_t size) {
    return memalign(getpagesize(), size);
}

HLS_EXPORT void *pvalloc(size_t size) {
    size_t page = getpagesize();
    return memalign(page, product(size / page + (size % page != 0), page));
}

HLS_EXPORT size_t malloc_usable_size(void *block) {
    return hls_is_shared(block) ? hls_heap_block_size(block) : NEXT(malloc_usable_size)(block);
}

// A library with a malloc but no free only decorates the blocks of the C library, as OpenFOAM's
// does. Unless it was preloaded to do so, it is passed over, so that each rank can have a copy.
void *next_allocator(void) {
    extern typeof(free) __libc_free;
    extern typeof(malloc) __libc_malloc;
    extern typeof(calloc) __libc_calloc;
    extern typeof(realloc) __libc_realloc;
    Dl_info library;
    if (NEXT(free) == __libc_free && dladdr(next.malloc, &library) &&
        !strstr(getenv("LD_PRELOAD") ?: "", basename(library.dli_fname))) {
        next.malloc = __libc_malloc;
        next.calloc = __libc_calloc;
        next.realloc = __libc_realloc;
    }
    return next.malloc;
}

static typeof(next) lenient;

static void *granted(void *block, size_t size) {
    if (!block && size > 0)
        hls_stop(EXIT_FAILURE, "out of memory for %zu bytes while starting", size);
    return block;
}

static void *insist_malloc(size_t size) {
    return granted(lenient.malloc(size), size);
}

static void *insist_calloc(size_t count, size_t size) {
    return granted(lenient.calloc(count, size), product(count, size));
}

static void *insist_realloc(void *block, size_t size) {
    return granted(lenient.realloc(block, size), size);
}

void insist_on_memory(void) {
    lenient = next;
    next.malloc = insist_malloc;
    next.calloc = insist_calloc;
    next.realloc = insist_realloc;
}

void stop_insisting_on_memory(void) {
    next = lenient;
}
