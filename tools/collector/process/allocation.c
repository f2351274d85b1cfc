// SPDX-License-Identifier: LGPL-3.0-or-later
// The allocator's functions for the whole process. Each passes its call to the next library.
#include "arch-kernel.h"
#include "tools/collector/blocks.h"
#include "tools/collector/log.h"
#include "tools/collector/process/process.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define FUNCTIONS(X) \
    X(free)          \
    X(malloc)        \
    X(realloc)       \
    X(memalign)      \
    X(aligned_alloc) X(valloc) X(posix_memalign) X(mmap) X(mremap) X(munmap) X(mprotect) X(calloc)
#define MEMBER(name) typeof(name) *(name);
#define LOOK_UP(name) next.name = look_up(#name);
#define NEXT(name) (__builtin_expect(!next.name, false) ? find_next() : (void)0, next.name)

// UCX and Open MPI overwrite the code of what dlsym finds under these names, which is no hidden
// version.
#define HIDDEN_VERSION(name)                                     \
    __asm__(".symver own_" #name ", " #name "@" HLS_GLIBC_BASE); \
    HLS_EXPORT

// What an allocator maps is counted as it is handed out, and it may hold its own locks meanwhile.
#define IS_FROM_ALLOCATOR() \
    ((uintptr_t)__builtin_return_address(0) - allocator.start < allocator.end - allocator.start)

static struct { FUNCTIONS(MEMBER) } next;

static struct span allocator;

// The header of dlsym promises that it calls nothing of ours, so the compiler must not see it.
__attribute__((noipa)) static void *look_up(const char *name) {
    void *volatile function = dlsym(RTLD_NEXT, name);
    return function;
}

static void *no_memory(size_t count, size_t size) {
    (void)count, (void)size;
    return NULL;
}

// Before glibc 2.34, dlsym calls calloc, but does without the block.
__attribute__((cold, noinline)) static void find_next(void) {
    next.calloc = no_memory;
    FUNCTIONS(LOOK_UP)
}

void find_allocator(void) {
    struct span first = span_of_module(dlsym(RTLD_DEFAULT, "malloc"));
    bool is_programs = first.start == span_of_module((void *)getauxval(AT_ENTRY)).start;
    if (is_programs)
        append_note("the program has its own malloc, so only its globals were compared; link the "
                    "allocator as a shared library");
    allocator = is_programs ? first : span_of_module(NEXT(malloc));
}

HLS_EXPORT void *malloc(size_t size) {
    return adopt(NEXT(malloc)(size), size, 0, RETURN_SLOT());
}

HLS_EXPORT void *calloc(size_t count, size_t size) {
    return adopt(NEXT(calloc)(count, size), count * size, SIZE_MAX, RETURN_SLOT());
}

static void *resize(void *block, size_t size, const uintptr_t *return_slot) {
    size_t kept = disown_for_resize(block, size);
    return adopt(NEXT(realloc)(block, size), size, kept, return_slot);
}

HLS_EXPORT void *realloc(void *block, size_t size) {
    return resize(block, size, RETURN_SLOT());
}

HLS_EXPORT void *reallocarray(void *block, size_t count, size_t size) {
    size_t bytes;
    return resize(block, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes,
                  RETURN_SLOT());
}

HLS_EXPORT void *memalign(size_t alignment, size_t size) {
    return adopt(NEXT(memalign)(alignment, size), size, 0, RETURN_SLOT());
}

HLS_EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    return adopt(NEXT(aligned_alloc)(alignment, size), size, 0, RETURN_SLOT());
}

HLS_EXPORT void *valloc(size_t size) {
    return adopt(NEXT(valloc)(size), size, 0, RETURN_SLOT());
}

HLS_EXPORT int posix_memalign(void **block, size_t alignment, size_t size) {
    int error = NEXT(posix_memalign)(block, alignment, size);
    adopt(error ? NULL : *block, size, 0, RETURN_SLOT());
    return error;
}

HLS_EXPORT void free(void *block) {
    disown(block);
    NEXT(free)(block);
}

typeof(mmap) own_mmap, own_mmap64;
typeof(munmap) own_munmap;
typeof(mprotect) own_mprotect;
void *own_mremap(void *start, size_t size, size_t new_size, int flags, void *target);

HIDDEN_VERSION(mmap)
void *own_mmap(void *start, size_t size, int protection, int flags, int file, off_t offset) {
    if (IS_FROM_ALLOCATOR())
        return NEXT(mmap)(start, size, protection, flags, file, offset);
    if (flags & MAP_FIXED)
        disown_pages(start, size);
    return adopt_mapping(NEXT(mmap)(start, size, protection, flags, file, offset), size, protection,
                         flags, RETURN_SLOT());
}

HIDDEN_VERSION(mmap64) typeof(mmap) own_mmap64 __attribute__((alias("own_mmap")));

HIDDEN_VERSION(mremap)
void *own_mremap(void *start, size_t size, size_t new_size, int flags, void *target) {
    if (IS_FROM_ALLOCATOR())
        return NEXT(mremap)(start, size, new_size, flags, target);
    return follow_remap(NEXT(mremap), start, size, new_size, flags, target, RETURN_SLOT());
}

HIDDEN_VERSION(munmap) int own_munmap(void *start, size_t size) {
    if (!IS_FROM_ALLOCATOR())
        disown_pages(start, size);
    return NEXT(munmap)(start, size);
}

HIDDEN_VERSION(mprotect) int own_mprotect(void *start, size_t size, int protection) {
    if (!(protection & PROT_READ) && !IS_FROM_ALLOCATOR())
        lose_pages(start, size);
    return NEXT(mprotect)(start, size, protection);
}
