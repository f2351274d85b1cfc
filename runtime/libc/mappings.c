// SPDX-License-Identifier: LGPL-3.0-or-later
// What a `single` maps is there for all ranks, though it looks like one rank's heap.
#include "runtime/libc/state.h"
#include "runtime/storage/heap.h"

#include <sys/mman.h>

HLS_EXPORT void *OWN(mmap)(void *start, size_t size, int protection, int flags, int descriptor,
                           off_t offset) {
    if (hls_current_heap && flags & MAP_ANONYMOUS)
        hls_regions_take_other_memory = true;
    return mmap(start, size, protection, flags, descriptor, offset);
}
ALIAS(mmap64, mmap);
