// SPDX-License-Identifier: LGPL-3.0-or-later
// All HLS data lies in one range of addresses, reserved at the start, so that `free` and the MPI
// calls can tell it from private memory with one comparison. The private heaps have a second range
// right after it, so that one comparison is still enough for `free`.
#include "runtime/storage/space.h"

#include "runtime/job/job.h"
#include "runtime/job/ranks.h"
#include "runtime/pages/pages.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    SPACE_PER_MEMORY = 4, // Leaves room for alignment, and for holes in the heaps.
    COMMON_ROOT = 32 << 20,
};

struct space {
    struct hls_range range;
    size_t used;
};

// Without it LeakSanitizer takes the blocks that only our ranges point to for lost.
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct space shared_space;
static struct space private_space;

// Under `ulimit -v` the reservation counts in full, so it may take only a share of that.
static size_t wanted_space(int share) {
    struct sysinfo system;
    sysinfo(&system);
    size_t size = SPACE_PER_MEMORY * (system.totalram + system.totalswap) * system.mem_unit;
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    return MIN(size, limit.rlim_cur / share);
}

void hls_reserve_space(void) {
    // Valgrind and the sanitizers grant less than the kernel would.
    for (size_t size = wanted_space(2), more = wanted_space(8); size >= HLS_HUGE_PAGE_SIZE;
         size /= 2, more /= 2) {
        size -= size % HLS_HUGE_PAGE_SIZE;
        more -= more % HLS_HUGE_PAGE_SIZE;
        void *start = hls_rank_kind->reserve(size + more);
        if (start) {
            hls_whole_range = (struct hls_range){(uintptr_t)start, size + more};
            shared_space.range = hls_shared_range = (struct hls_range){(uintptr_t)start, size};
            private_space.range = (struct hls_range){(uintptr_t)start + size, more};
            return;
        }
    }
    hls_stop(EXIT_FAILURE, "there is no address space left for HLS data; raise 'ulimit -v'");
}

// LeakSanitizer reads all that it can of a root, and a read of the segment takes memory. Little of
// that may point to a private block.
void hls_show_space_to_sanitizer(void) {
    struct hls_range root = hls_whole_range;
    if (hls_ranks_are_processes())
        root =
            (struct hls_range){private_space.range.start, private_space.range.size + COMMON_ROOT};
    if (__lsan_register_root_region)
        __lsan_register_root_region((void *)root.start, root.size);
}

static char *cut(struct space *space, size_t size, size_t alignment) {
    size_t offset = space->used + (-(space->range.start + space->used) & (alignment - 1));
    if (offset > space->range.size || size > space->range.size - offset)
        return NULL;
    char *start = (char *)space->range.start + offset;
    if (!hls_commit_pages(start, size))
        return NULL;
    space->used = offset + size;
    return start;
}

char *hls_take_space(struct hls_object extent, size_t alignment) {
    struct space *space = extent.instance->number == HLS_PRIVATE ? &private_space : &shared_space;
    // A heap starts with an extent of just one huge page, and should stay cheap while it is small.
    bool is_large = extent.size > HLS_HUGE_PAGE_SIZE;
    size_t page = is_large ? HLS_HUGE_PAGE_SIZE : getpagesize();
    pthread_mutex_lock(&lock);
    extent.start = cut(space, extent.size, MAX(alignment, page));
    if (extent.start)
        hls_register(extent);
    pthread_mutex_unlock(&lock);
    if (extent.start && is_large)
        hls_prefer_huge_pages(extent.start, extent.size);
    return extent.start;
}
