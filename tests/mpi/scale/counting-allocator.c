// SPDX-License-Identifier: GPL-3.0-or-later
// A preloaded allocator that adds up what each thread asks for.
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

extern typeof(malloc) __libc_malloc;
extern typeof(calloc) __libc_calloc;
extern typeof(realloc) __libc_realloc;
extern typeof(memalign) __libc_memalign;

static __thread long requested __attribute__((tls_model("initial-exec")));

long bytes_requested(void) {
    return requested;
}

void *malloc(size_t size) {
    requested += (long)size;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    requested += (long)(count * size);
    return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    requested += (long)size;
    return __libc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    requested += (long)size;
    *block = __libc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}
