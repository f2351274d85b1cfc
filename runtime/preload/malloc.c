// SPDX-License-Identifier: LGPL-3.0-or-later
// The malloc family of the whole process. It has to be in the preload, ahead of every other
// library, because the C library itself frees and resizes blocks that programs hand it (getline
// does).
//
// The runtime serves the blocks of a `single` and those that are placed on a kind of memory, and
// old ones go back to where their address says. All else passes to the next allocator, which may be
// a preloaded one or a sanitizer's, for the price of a test and a jump.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/loader.h"
#include "runtime/placement/blocks.h"
#include "runtime/preload/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define CALLER __builtin_return_address(0)
#define CALL_FROM(caller) ((struct hls_call){caller, __builtin_frame_address(0)})

// The full form of a function, kept apart so that its common case needs no stack frame. It too
// jumps to the next allocator, because LeakSanitizer knows the dynamic linker's blocks by the
// caller.
#define SLOW __attribute__((noinline)) static

#define NEXT(function) \
    (__builtin_expect(!next.function, false) ? find_next() : (void)0, next.function)

enum {
    DEEPEST_TRIAL = 16
};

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

static _Atomic uintptr_t verdicts[HLS_CALLER_SLOTS];

// At first it lets nothing pass, so the common cases need not test whether `next` is known.
struct hls_filter malloc_filter = {.blocks.size = UINTPTR_MAX, .is_on = true, .verdicts = verdicts};

static void *no_memory(size_t count, size_t size) {
    (void)count, (void)size;
    return NULL;
}

// The header of dlsym promises that it calls nothing of ours, so the compiler must not see it.
__attribute__((noipa)) static void *look_up(const char *name) {
    void *volatile function = dlsym(RTLD_NEXT, name); // The caller decides what is next.
    return function;
}

static typeof(malloc) *malloc_on_trial;

// With an auditor, glibc takes a library's thread-local storage from malloc at its first use,
// unless it is initial-exec. An allocator that has other storage would call itself without end.
static void *try_malloc(size_t size) {
    static int depth;
    if (++depth > DEEPEST_TRIAL) {
        Dl_info library;
        dladdr(malloc_on_trial, &library);
        hls_stop(EXIT_FAILURE,
                 "the allocator %s cannot serve ranks that are threads; run without it, or build "
                 "it with -ftls-model=initial-exec",
                 library.dli_fname);
    }
    void *block = malloc_on_trial(size);
    depth--;
    return block;
}

// Before 2.34, libc has stand-ins for some of libpthread's functions. They do nothing until that is
// constructed, so a lock that was taken with pthread_mutex_trylock would never be released.
static bool locks_wait_for_libpthread(void) {
    Dl_info unlock, allocator;
    return !__GLIBC_PREREQ(2, 34) && dladdr(pthread_mutex_unlock, &unlock) &&
           dladdr(next.malloc, &allocator) && strcmp(basename(unlock.dli_fname), LIBC_SO) == 0 &&
           allocator.dli_fbase != unlock.dli_fbase;
}

// Before 2.35, the dynamic linker allocates before the C library's constructor has run. An
// allocator reads its settings and the machine's as it starts, so it is lent what that would have
// set up.
static void try_allocator(void) {
    extern char **__libc_stack_end; // There are argc, the arguments, NULL and the environment.
    char **given = environ;
    environ = environ ?: __libc_stack_end + (intptr_t)*__libc_stack_end + 2;
    uselocale(LC_GLOBAL_LOCALE);
    if (locks_wait_for_libpthread())
        hls_construct_early(LIBPTHREAD_SO);
    malloc_on_trial = next.malloc;
    next.malloc = try_malloc;
    next.free(try_malloc(1));
    next.malloc = malloc_on_trial;
    environ = given;
}

// Runs at the first call, before there are threads. It finds them all at once, because dlsym
// frees the message of an earlier failure, and so needs `free` to work. Before glibc 2.34 it also
// calls calloc, but does without the block.
__attribute__((cold, noinline)) static void find_next(void) {
    next.calloc = no_memory;
    next.free = look_up("free");
    next.malloc = look_up("malloc");
    next.realloc = look_up("realloc");
    next.memalign = look_up("memalign");
    next.aligned_alloc = look_up("aligned_alloc");
    next.posix_memalign = look_up("posix_memalign");
    next.malloc_usable_size = look_up("malloc_usable_size");
    next.calloc = look_up("calloc");
    try_allocator();
}

// An overflow gives a size that no allocator grants.
static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

// Inlined, it looks at the call of the function that it is in.
__attribute__((always_inline)) static inline bool is_ordinary_request(size_t size) {
    if (__builtin_expect(hls_current_heap != NULL, false))
        return false;
    return __builtin_expect(!malloc_filter.is_on, true) ||
           (__builtin_expect(size < malloc_filter.smallest, true) &&
            hls_is_plain(verdicts, __builtin_dwarf_cfa()));
}

static inline bool is_ordinary_block(const void *block) {
    return (uintptr_t)block - malloc_filter.blocks.start >= malloc_filter.blocks.size;
}

static bool is_heap_block(const void *block) {
    return malloc_filter.asks && !is_ordinary_block(block);
}

static void *place(struct hls_request request, struct hls_call call) {
    return malloc_filter.asks ? hls_place_block(request, call) : HLS_NOT_PLACED;
}

SLOW void *malloc_for(size_t size, const void *caller) {
    void *block = place((struct hls_request){.size = size}, CALL_FROM(caller));
    return block == HLS_NOT_PLACED ? NEXT(malloc)(size) : block;
}

HLS_EXPORT void *malloc(size_t size) {
    if (__builtin_expect(is_ordinary_request(size), true))
        return next.malloc(size);
    return malloc_for(size, CALLER);
}

SLOW void *calloc_for(size_t count, size_t size, const void *caller) {
    void *block =
        place((struct hls_request){product(count, size), .zero = true}, CALL_FROM(caller));
    return block == HLS_NOT_PLACED ? NEXT(calloc)(count, size) : block;
}

HLS_EXPORT void *calloc(size_t count, size_t size) {
    if (__builtin_expect(is_ordinary_request(count * size), true))
        return next.calloc(count, size);
    return calloc_for(count, size, CALLER);
}

SLOW void free_any(void *block) {
    if (is_heap_block(block))
        hls_heap_free(block);
    else
        NEXT(free)(block);
}

HLS_EXPORT void free(void *block) {
    if (__builtin_expect(is_ordinary_block(block), true))
        next.free(block);
    else
        free_any(block);
}

SLOW void *realloc_for(void *block, size_t size, const void *caller) {
    if (!block)
        return malloc_for(size, caller);
    if (size == 0 && is_heap_block(block)) {
        hls_heap_free(block);
        return NULL;
    }
    bool asks = size > 0 && malloc_filter.asks;
    void *resized = asks ? hls_place_resized(block, size, CALL_FROM(caller)) : HLS_NOT_PLACED;
    return resized == HLS_NOT_PLACED ? NEXT(realloc)(block, size) : resized;
}

HLS_EXPORT void *realloc(void *block, size_t size) {
    if (__builtin_expect(is_ordinary_block(block) && is_ordinary_request(size), true))
        return next.realloc(block, size);
    return realloc_for(block, size, CALLER);
}

HLS_EXPORT void *reallocarray(void *block, size_t count, size_t size) {
    if (is_ordinary_block(block) && is_ordinary_request(product(count, size)))
        return next.realloc(block, product(count, size));
    return realloc_for(block, product(count, size), CALLER);
}

// As in the C library, an alignment that is no power of two means the next one.
static void *place_aligned(size_t alignment, size_t size, struct hls_call call) {
    if (alignment > SIZE_MAX / 2 + 1)
        return HLS_NOT_PLACED;
    size_t power = 1;
    while (power < alignment)
        power *= 2;
    return place((struct hls_request){size, .alignment = power}, call);
}

static void *memalign_for(size_t alignment, size_t size, const void *caller) {
    void *block = place_aligned(alignment, size, CALL_FROM(caller));
    return block == HLS_NOT_PLACED ? NEXT(memalign)(alignment, size) : block;
}

HLS_EXPORT void *memalign(size_t alignment, size_t size) {
    if (is_ordinary_request(size))
        return next.memalign(alignment, size);
    return memalign_for(alignment, size, CALLER);
}

HLS_EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    if (is_ordinary_request(size))
        return next.aligned_alloc(alignment, size);
    void *block = place_aligned(alignment, size, CALL_FROM(CALLER));
    return block == HLS_NOT_PLACED ? NEXT(aligned_alloc)(alignment, size) : block;
}

HLS_EXPORT int posix_memalign(void **result, size_t alignment, size_t size) {
    if (is_ordinary_request(size))
        return next.posix_memalign(result, alignment, size);
    bool is_valid = alignment >= sizeof(void *) && powerof2(alignment);
    void *block = is_valid ? place_aligned(alignment, size, CALL_FROM(CALLER)) : HLS_NOT_PLACED;
    if (block == HLS_NOT_PLACED)
        return NEXT(posix_memalign)(result, alignment, size);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

HLS_EXPORT void *valloc(size_t size) {
    return memalign_for(getpagesize(), size, CALLER);
}

HLS_EXPORT void *pvalloc(size_t size) {
    size_t page = getpagesize();
    return memalign_for(page, product(size / page + (size % page != 0), page), CALLER);
}

HLS_EXPORT size_t malloc_usable_size(void *block) {
    return is_heap_block(block) ? hls_heap_block_size(block) : NEXT(malloc_usable_size)(block);
}

// AddressSanitizer wants to be the first library, only so that its malloc is reached. It is.
HLS_EXPORT const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

// A library with a malloc but no free only decorates the blocks of the C library, as OpenFOAM's
// does. Unless it was preloaded to do so, it is passed over, so that each rank can have a clone.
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
