// SPDX-License-Identifier: LGPL-3.0-or-later
// All HLS data lies in one range of addresses, reserved at the start, so that `free` and the MPI
// calls can tell it from private memory with one comparison. Extents are cut from its low end, so
// the list of them only grows and is always sorted, and readers need no lock.
#include "runtime/storage/space.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/storage/shared.h"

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
    HUGE_PAGE = 2 << 20,
    SPACE_PER_MEMORY = 4, // Leaves room for alignment, and for holes in the heaps.
    FIRST_CAPACITY = 64,
};

struct hls_range hls_shared_range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t used;
static struct hls_extent *_Atomic extents;
static _Atomic size_t extent_count;

static size_t wanted_space(void) {
    struct sysinfo system;
    sysinfo(&system);
    size_t size = SPACE_PER_MEMORY * (system.totalram + system.totalswap) * system.mem_unit;
    // Under `ulimit -v` the reservation counts in full, so private memory keeps half.
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    return MIN(size, limit.rlim_cur / 2);
}

void hls_reserve_space(void) {
    // Valgrind and the sanitizers grant less than the kernel would.
    for (size_t size = wanted_space(); size >= HUGE_PAGE; size /= 2) {
        size -= size % HUGE_PAGE;
        void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start != MAP_FAILED) {
            hls_shared_range = (struct hls_range){(uintptr_t)start, size};
            return;
        }
    }
    hls_stop(EXIT_FAILURE, "there is no address space left for HLS data; raise 'ulimit -v'");
}

static void add_extent(struct hls_extent extent) {
    // An outgrown list is kept, because a reader may still be in it.
    static struct hls_extent *lists[8 * sizeof(size_t)];
    static size_t list_count;
    static size_t capacity;
    size_t count = extent_count;
    if (count == capacity) {
        capacity = 2 * capacity ?: FIRST_CAPACITY;
        lists[list_count] = hls_allocate(capacity, sizeof extent);
        if (count > 0)
            memcpy(lists[list_count], extents, count * sizeof extent);
        extents = lists[list_count++];
    }
    extents[count] = extent;
    extent_count = count + 1;
}

static char *cut(size_t size, size_t alignment) {
    size_t offset = used + (-(hls_shared_range.start + used) & (alignment - 1));
    if (offset > hls_shared_range.size || size > hls_shared_range.size - offset)
        return NULL;
    char *start = (char *)hls_shared_range.start + offset;
    // Here the kernel applies its overcommit policy, as it would to a private allocation.
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    used = offset + size;
    return start;
}

void *hls_take_space(const struct hls_instance *instance, struct hls_heap *heap, size_t size,
                     size_t alignment) {
    // A heap starts with an extent of just one huge page, and should stay cheap while it is small.
    bool large = size > HUGE_PAGE;
    pthread_mutex_lock(&lock);
    char *start = cut(size, MAX(alignment, (size_t)(large ? HUGE_PAGE : getpagesize())));
    if (start)
        add_extent((struct hls_extent){start, instance, heap});
    pthread_mutex_unlock(&lock);
    if (!start)
        return NULL;
    if (large)
        madvise(start, size, MADV_HUGEPAGE);
    hls_place_pages(instance, start, size);
    return start;
}

const struct hls_extent *hls_extent_at(const void *address) {
    // In this order: a list holds at least the extents that were counted before it was read.
    size_t count = extent_count;
    const struct hls_extent *first = extents;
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
