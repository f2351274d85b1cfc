// SPDX-License-Identifier: LGPL-3.0-or-later
// The helper is no thread of the C library's, and has no errno. So it, and all that it calls, goes
// straight to the kernel. That also passes by the hooks which MPI libraries put on mmap.
#pragma once

#include "arch-kernel.h"
#include "arch.h"
#include "runtime/clock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// Newer than the oldest headers that HLS builds with. All processors have the same numbers.
enum {
    CALL_IO_URING_SETUP = 425,
    CALL_IO_URING_ENTER = 426,
    CALL_IO_URING_REGISTER = 427,
    CALL_PIDFD_OPEN = 434,
    CALL_PROCESS_MADVISE = 440,
    ADVICE_COLD = 20,
    ADVICE_POPULATE_WRITE = 23,
    ADVICE_DONTNEED_LOCKED = 24,
    ADVICE_COLLAPSE = 25,
    ADVICE_GUARD_INSTALL = 102,
    REMAP_DONTUNMAP = 4,
};

enum {
    PAGE = HLS_PAGE_SIZE,
    HUGE_PAGE = HLS_HUGE_PAGE_SIZE,
    READ_WRITE = PROT_READ | PROT_WRITE,
    PRIVATE_ZEROS = MAP_PRIVATE | MAP_ANONYMOUS,
    LARGEST_TRANSFER = 0x7ffff000, // Of one call.
};

// kernel(SYS_name, argument...) returns -errno for a failure.
#define kernel(...) KERNEL_WITH_SIX(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define KERNEL_WITH_SIX(number, a, b, c, d, e, f, ...) \
    hls_system_call(                                   \
        number, (const long[]){(long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)})

static inline uintptr_t round_up(uintptr_t number, uintptr_t power_of_two) {
    return (number + power_of_two - 1) & -power_of_two;
}

// Memory of our own that costs nothing until it is touched, or NULL.
void *map_zeros(size_t size);

static inline int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    kernel(SYS_clock_gettime, clock, &now);
    return now.tv_sec * HLS_SECOND + now.tv_nsec;
}

static inline void nap(int64_t nanoseconds) {
    kernel(SYS_nanosleep, &HLS_TIMESPEC(nanoseconds));
}
