// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/next.h"

#include "runtime/share/kernel.h"

#include <dlfcn.h>
#include <errno.h>

struct allocator next_allocator;
struct readers next_readers;

static struct {
    typeof(mmap) *mmap;
    typeof(munmap) *munmap;
    typeof(mremap) *mremap;
    typeof(madvise) *madvise;
    typeof(mprotect) *mprotect;
    typeof(process_vm_readv) *process_vm_readv;
    typeof(process_vm_writev) *process_vm_writev;
} next;

// The header of dlsym promises that it calls nothing of ours, so the compiler must not see it.
__attribute__((noipa)) static void *look_up(const char *name) {
    void *volatile function = dlsym(RTLD_NEXT, name); // The caller decides what is next.
    return function;
}

static void *no_memory(size_t count, size_t size) {
    (void)count, (void)size;
    return NULL;
}

// Before glibc 2.34 dlsym calls calloc, but does without the block.
void find_next_allocator(void) {
    extern typeof(free) __libc_free;
    next_allocator.calloc = no_memory;
    next_allocator.free = look_up("free");
    next_allocator.malloc = look_up("malloc");
    next_allocator.realloc = look_up("realloc");
    next_allocator.memalign = look_up("memalign");
    next_allocator.aligned_alloc = look_up("aligned_alloc");
    next_allocator.posix_memalign = look_up("posix_memalign");
    next_allocator.malloc_usable_size = look_up("malloc_usable_size");
    next_allocator.calloc = look_up("calloc");
    next_allocator.is_glibc = next_allocator.free == __libc_free && !look_up("mallctl");
}

void find_next_calls(void) {
    next.munmap = look_up("munmap");
    next.mremap = look_up("mremap");
    next.madvise = look_up("madvise");
    next.mprotect = look_up("mprotect");
    next.process_vm_readv = look_up("process_vm_readv");
    next.process_vm_writev = look_up("process_vm_writev");
    next.mmap = look_up("mmap");
    next_readers = (struct readers){look_up("read"), look_up("pread"), look_up("fread")};
}

static long through_library(long number, const long with[6]) {
    void *start = (void *)with[0];
    switch (number) {
    case SYS_mmap:
        return (long)next.mmap(start, with[1], (int)with[2], (int)with[3], (int)with[4], with[5]);
    case SYS_munmap:
        return next.munmap(start, with[1]);
    case SYS_mremap:
        return (long)next.mremap(start, with[1], with[2], (int)with[3], (void *)with[4]);
    case SYS_madvise:
        return next.madvise(start, with[1], (int)with[2]);
    case SYS_mprotect:
        return next.mprotect(start, with[1], (int)with[2]);
    default:
        return (number == SYS_process_vm_readv ? next.process_vm_readv : next.process_vm_writev)(
            (pid_t)with[0], (void *)with[1], with[2], (void *)with[3], with[4], with[5]);
    }
}

long pass_on(struct call call) {
    // An allocator maps memory as it starts, when dlsym could not be served.
    if (call.is_direct || !next.mmap || call.number == SYS_pkey_mprotect)
        return hls_system_call(call.number, call.arguments);
    int before = errno;
    long result = through_library(call.number, call.arguments);
    result = result == -1 ? -errno : result;
    errno = before;
    return result;
}
