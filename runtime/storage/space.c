// SPDX-License-Identifier: LGPL-3.0-or-later
// All HLS data lies in one range of addresses, reserved at the start, so that `free` and the MPI
// calls can tell it from private memory with one comparison. The private heaps have a second range
// right after it, so that one comparison is still enough for `free`. Extents are cut from a range's
// low end, so the list of them only grows and is always sorted, and readers need no lock.
#include "runtime/storage/space.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    SPACE_PER_MEMORY = 4, // Leaves room for alignment, and for holes in the heaps.
    FIRST_CAPACITY = 64,
};

struct space {
    struct hls_range range;
    size_t used;
    struct hls_extent *_Atomic extents;
    _Atomic size_t extent_count;
    size_t capacity;
    // An outgrown list is kept, because a reader may still be in it.
    struct hls_extent *lists[8 * sizeof(size_t)];
    size_t list_count;
};

// Without it LeakSanitizer takes the blocks that only our ranges point to for lost.
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

struct hls_range hls_shared_range;
struct hls_range hls_whole_range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct space shared_space;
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
        void *start = mmap(NULL, size + more, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start != MAP_FAILED) {
            hls_whole_range = (struct hls_range){(uintptr_t)start, size + more};
            shared_space.range = hls_shared_range = (struct hls_range){(uintptr_t)start, size};
            private_space.range = (struct hls_range){(uintptr_t)start + size, more};
            if (__lsan_register_root_region)
                __lsan_register_root_region(start, size + more);
            return;
        }
    }
    hls_stop(EXIT_FAILURE, "there is no address space left for HLS data; raise 'ulimit -v'");
}

static void add_extent(struct space *space, struct hls_extent extent) {
    size_t count = space->extent_count;
    if (count == space->capacity) {
        space->capacity = 2 * count ?: FIRST_CAPACITY;
        struct hls_extent *list = hls_allocate(space->capacity, sizeof extent);
        if (count > 0)
            memcpy(list, space->extents, count * sizeof extent);
        space->extents = space->lists[space->list_count++] = list;
    }
    space->extents[count] = extent;
    space->extent_count = count + 1;
}

static char *cut(struct space *space, size_t size, size_t alignment) {
    size_t offset = space->used + (-(space->range.start + space->used) & (alignment - 1));
    if (offset > space->range.size || size > space->range.size - offset)
        return NULL;
    char *start = (char *)space->range.start + offset;
    // Here the kernel applies its overcommit policy, as it would to a private allocation.
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    space->used = offset + size;
    return start;
}

void *hls_take_space(const struct hls_instance *instance, struct hls_heap *heap, size_t size,
                     size_t alignment) {
    struct space *space = instance->number == HLS_PRIVATE ? &private_space : &shared_space;
    // A heap starts with an extent of just one huge page, and should stay cheap while it is small.
    bool large = size > HLS_HUGE_PAGE_SIZE;
    pthread_mutex_lock(&lock);
    char *start =
        cut(space, size, MAX(alignment, (size_t)(large ? HLS_HUGE_PAGE_SIZE : getpagesize())));
    if (start)
        add_extent(space, (struct hls_extent){start, instance, heap});
    pthread_mutex_unlock(&lock);
    if (start && large)
        madvise(start, size, MADV_HUGEPAGE);
    return start;
}

const struct hls_extent *hls_extent_at(const void *address) {
    const struct space *space = hls_is_shared(address) ? &shared_space : &private_space;
    // In this order: a list holds at least the extents that were counted before it was read.
    size_t count = space->extent_count;
    const struct hls_extent *first = space->extents;
    while (count > 1) {
        size_t half = count / 2;
        if (first[half].start <= (const char *)address)
            first += half;
        count -= half;
    }
    return first;
}

int hls_sharer_count(const void *address) {
    return hls_extent_at(address)->instance->size;
}

bool hls_is_sharer(const void *address, int index) {
    const struct hls_instance *instance = hls_extent_at(address)->instance;
    return index != HLS_NO_INDEX && hls_instance_around(index, instance->scope) == instance;
}
