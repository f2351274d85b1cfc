// SPDX-License-Identifier: GPL-3.0-or-later
// A preloaded allocator that fails the call whose number is in FAIL_AT. The count is kept in the
// file ./calls, so that it runs on when hlsrun becomes the program.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

extern typeof(malloc) __libc_malloc;
extern typeof(calloc) __libc_calloc;
extern typeof(realloc) __libc_realloc;
extern typeof(memalign) __libc_memalign;

static bool fails(void) {
    // The file holds the number to fail, because the first calls come before the environment.
    static struct {
        _Atomic long calls;
        long failing;
    } * shared;
    if (!shared) {
        int file = open("calls", O_RDWR);
        shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
    }
    if (!shared->failing)
        shared->failing = strtol(getenv("FAIL_AT") ?: "0", NULL, 10);
    if (++shared->calls != shared->failing)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return size && fails() ? NULL : __libc_realloc(block, size);
}

void *memalign(size_t alignment, size_t size) {
    return fails() ? NULL : __libc_memalign(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : __libc_memalign(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (fails())
        return ENOMEM;
    *result = __libc_memalign(alignment, size);
    return *result ? 0 : ENOMEM;
}
