// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/kernel.h"

#include <stdatomic.h>

// Far from where the kernel puts a program's mappings, in either of its layouts.
#define OWN_START (UINT64_C(17) << (HLS_ADDRESS_BITS - 6))
#define OWN_SIZE (UINT64_C(1) << (HLS_ADDRESS_BITS - 6))

// Left to itself, the kernel would fill a gap that the program has just made. The program may count
// on that staying free, and map over it.
void *map_zeros(size_t size) {
    static _Atomic uintptr_t used;
    uintptr_t wish = OWN_START + atomic_fetch_add(&used, round_up(size, PAGE)) % OWN_SIZE;
    long start = kernel(SYS_mmap, wish, size, READ_WRITE, PRIVATE_ZEROS | MAP_NORESERVE, -1);
    if (start < 0)
        return NULL;
    kernel(SYS_madvise, start, size, MADV_NOHUGEPAGE);
    return (void *)start;
}
