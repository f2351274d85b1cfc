// SPDX-License-Identifier: LGPL-3.0-or-later
// The C library's calls that bear on merged pages, as the program sees them.
#include "runtime/export.h"
#include "runtime/share/kernel.h"
#include "runtime/share/program/mappings.h"
#include "runtime/share/program/pieces.h"
#include "runtime/share/program/process.h"
#include "runtime/share/program/regions.h"

#include <errno.h>
#include <stdarg.h>

// UCX and Open MPI overwrite the code of whatever dlsym finds under these names. It passes over a
// hidden version, so they hook the C library's functions, and ours stay in front.
#define HIDDEN_VERSION(name)                                     \
    __asm__(".symver own_" #name ", " #name "@" HLS_GLIBC_BASE); \
    HLS_EXPORT

typedef long handler(struct call call);

static handler *handler_of(long number) {
    switch (number) {
    case SYS_mmap:
        return map_pages;
    case SYS_munmap:
        return unmap_pages;
    case SYS_mremap:
        return remap_pages;
    case SYS_madvise:
        return advise_pages;
    case CALL_PROCESS_MADVISE:
        return advise_process;
    case SYS_mprotect:
    case SYS_pkey_mprotect:
        return protect_pages;
    default:
        return NULL;
    }
}

static long with_errno(long result) {
    const long last_error = 4095;
    if (result >= 0 || result < -last_error)
        return result;
    errno = (int)-result;
    return -1;
}

static long change(struct call call) {
    begin_change();
    long result = handler_of(call.number)(call);
    end_change();
    return with_errno(result);
}

#define CHANGE(number, ...) change((struct call){number, .arguments = {__VA_ARGS__}})

HIDDEN_VERSION(mmap)
void *own_mmap(void *start, size_t size, int protection, int flags, int file, off_t offset) {
    return (void *)CHANGE(SYS_mmap, (long)start, size, protection, flags, file, offset);
}

HIDDEN_VERSION(mmap64)
void *own_mmap64(void *start, size_t size, int protection, int flags, int file, off_t offset) {
    return (void *)CHANGE(SYS_mmap, (long)start, size, protection, flags, file, offset);
}

HIDDEN_VERSION(munmap) int own_munmap(void *start, size_t size) {
    return (int)CHANGE(SYS_munmap, (long)start, size);
}

HIDDEN_VERSION(mremap)
void *own_mremap(void *start, size_t old_size, size_t new_size, int flags, void *target) {
    return (void *)CHANGE(SYS_mremap, (long)start, old_size, new_size, flags,
                          flags & (MREMAP_FIXED | REMAP_DONTUNMAP) ? (long)target : 0);
}

HIDDEN_VERSION(madvise) int own_madvise(void *start, size_t size, int advice) {
    return (int)CHANGE(SYS_madvise, (long)start, size, advice);
}

HLS_EXPORT ssize_t process_madvise(int process, const struct iovec *parts, size_t count, int advice,
                                   unsigned flags) {
    return change((struct call){CALL_PROCESS_MADVISE,
                                {process, (long)parts, (long)count, advice, flags},
                                .is_direct = true});
}

HLS_EXPORT int mprotect(void *start, size_t size, int protection) {
    return (int)CHANGE(SYS_mprotect, (long)start, size, protection);
}

HLS_EXPORT int pkey_mprotect(void *start, size_t size, int protection, int key) {
    return (int)CHANGE(key == -1 ? SYS_mprotect : SYS_pkey_mprotect, (long)start, size, protection,
                       key);
}

#define COPY_WITH_PEER(name)                                                                 \
    HLS_EXPORT ssize_t name(pid_t peer, const struct iovec *local, size_t local_count,       \
                            const struct iovec *remote, size_t remote_count, size_t flags) { \
        return with_errno(copy_with_peer((struct call){                                      \
            SYS_##name, .arguments = {peer, (long)local, (long)local_count, (long)remote,    \
                                      (long)remote_count, (long)flags}}));                   \
    }

COPY_WITH_PEER(process_vm_readv)
COPY_WITH_PEER(process_vm_writev)

static struct call gather_call(long number, long first, int count, va_list rest) {
    struct call call = {number, {first}, .is_direct = true};
    for (int i = 1; i < count; i++)
        call.arguments[i] = va_arg(rest, long);
    return call;
}

static long make_direct_call(struct call call) {
    if (call.number == SYS_process_vm_readv || call.number == SYS_process_vm_writev)
        return with_errno(copy_with_peer(call));
    // Inside a change, it comes from the hook that MPI has put on a function which we called.
    if (handler_of(call.number) && !is_in_change())
        return change(call);
    if (call.number == SYS_prctl && (int)call.arguments[0] == PR_SET_PTRACER)
        this_process.has_chosen_tracer = true;
    return with_errno(hls_system_call(call.number, call.arguments));
}

HLS_EXPORT long syscall(long number, ...) {
    va_list rest;
    va_start(rest, number);
    long first = va_arg(rest, long);
    struct call call = gather_call(number, first, 6, rest);
    va_end(rest);
    return make_direct_call(call);
}

HLS_EXPORT int prctl(int option, ...) {
    va_list rest;
    va_start(rest, option);
    struct call call = gather_call(SYS_prctl, option, 5, rest);
    va_end(rest);
    return (int)make_direct_call(call);
}

// The helper finds the threads of its process, but no other process that has the same memory.
HLS_EXPORT int clone(int (*function)(void *), void *stack, int flags, void *argument, ...) {
    extern typeof(clone) __clone;
    va_list rest;
    va_start(rest, argument);
    struct call more = gather_call(SYS_clone, 0, 4, rest);
    va_end(rest);
    if ((flags & (CLONE_VM | CLONE_THREAD | CLONE_VFORK)) == CLONE_VM)
        give_up(IS_BYPASSED, "another process has its memory");
    return __clone(function, stack, flags, argument, more.arguments[1], more.arguments[2],
                   more.arguments[3]);
}
