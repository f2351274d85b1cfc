// SPDX-License-Identifier: LGPL-3.0-or-later
// The drivers of RDMA networks keep buffers registered with the card, and must hear when those
// pages go, or the card would go on using them. Open MPI, UCX and libfabric each listen by
// overwriting the C library's munmap and its kin. But theirs is the carrier's C library, which the
// ranks do not use.
//
// So ours is overwritten too, to make those calls through theirs. Interposing would not do: `free`
// calls munmap, madvise and brk directly.
#include "arch.h"
#include "runtime/network/line.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct hls_carrier *_Atomic listener;

static long call(long number, const long with[6]) {
    const struct hls_carrier *carrier = listener;
    if (!carrier)
        return syscall(number, with[0], with[1], with[2], with[3], with[4], with[5]);
    return carrier->change_mappings(number, with, &errno);
}

#define CALL(name, ...) call(SYS_##name, (const long[6]){__VA_ARGS__})

static long own_mmap(long start, long size, int protection, int flags, int file, long offset) {
    return CALL(mmap, start, size, protection, flags, file, offset);
}

static long own_munmap(long start, long size) {
    return CALL(munmap, start, size);
}

static long own_mremap(long start, long size, long new_size, int flags, long target) {
    bool has_target = flags & ~MREMAP_MAYMOVE;
    return CALL(mremap, start, size, new_size, flags, has_target ? target : 0);
}

static long own_madvise(long start, long size, int advice) {
    return CALL(madvise, start, size, advice);
}

static long own_shmat(int segment, long start, int flags) {
    return CALL(shmat, segment, start, flags);
}

static long own_shmdt(long start) {
    return CALL(shmdt, start);
}

// Each C library remembers the break, so the other hears of lost pages by a call that changes
// nothing.
static int own_brk(long end) {
    extern void *__curbrk;
    long before = (long)__curbrk;
    long after = syscall(SYS_brk, end);
    __curbrk = (void *)after;
    long first_lost = roundup(after, getpagesize());
    int error = errno;
    if (first_lost < before)
        own_mremap(first_lost, before - first_lost, before - first_lost, 0, 0);
    errno = after < end ? ENOMEM : error;
    return after < end ? -1 : 0;
}

static bool overwrite(void *library, const char *name, void *replacement) {
    char *code = dlsym(library, name);
    Dl_info place;
    const ElfW(Sym) *symbol = NULL;
    if (!code || !dladdr1(code, &place, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
        symbol->st_size < HLS_FAR_JUMP_BYTES)
        return false;
    char *page = code - (uintptr_t)code % getpagesize();
    size_t bytes = code + HLS_FAR_JUMP_BYTES - page;
    if (mprotect(page, bytes, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    hls_write_far_jump(code, replacement);
    mprotect(page, bytes, PROT_READ | PROT_EXEC);
    return true;
}

// A child has no network, and another thread may have held the listeners' locks.
static void stop_telling(void) {
    listener = NULL;
}

bool hls_watch_unmapping(void) {
    // --auto-share replaces pages by system calls of its own.
    if (strstr(getenv("LD_PRELOAD") ?: "", "libhls-share.so"))
        return false;
    void *library = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
#define OVERWRITE(name) overwrite(library, #name, own_##name)
    return library && pthread_atfork(NULL, NULL, stop_telling) == 0 && OVERWRITE(mmap) &&
           OVERWRITE(munmap) && OVERWRITE(mremap) && OVERWRITE(madvise) && OVERWRITE(shmat) &&
           OVERWRITE(shmdt) && OVERWRITE(brk);
}

void hls_tell_of_unmapping(const struct hls_carrier *carrier) {
    listener = carrier;
}
