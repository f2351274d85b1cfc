// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/pages/pages.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/topology/machine.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGES_PER_QUESTION = 256
};

static char *next_page(char *byte) {
    return byte + getpagesize() - (uintptr_t)byte % getpagesize();
}

void *hls_reserve_pages(size_t size) {
    void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *hls_reserve_common_pages(size_t size) {
    return hls_ranks_are_processes() ? hls_segment.reserve_table(size) : hls_reserve_pages(size);
}

static bool is_in_segment(const void *address) {
    return hls_range_holds(hls_segment.data, address) ||
           hls_range_holds(hls_segment.common, address);
}

// The overcommit policy does not apply to the segment, so the kernel is asked about as much private
// memory.
static bool would_be_granted(size_t size) {
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size) == 0;
}

bool hls_commit_pages(void *start, size_t size) {
    if (is_in_segment(start))
        return !hls_range_holds(hls_segment.data, start) || would_be_granted(size);
    return hls_protect_pages(start, size, true, HLS_NO_KEY);
}

void hls_prefer_huge_pages(void *start, size_t size) {
    madvise(start, size, MADV_HUGEPAGE);
}

void hls_touch_pages(char *start, size_t size) {
    for (char *byte = start; byte < start + size; byte = next_page(byte))
        __atomic_fetch_or(byte, 0, __ATOMIC_RELAXED);
}

bool hls_zero_pages(char *start, size_t size) {
    char *first = next_page(start - 1);
    char *end = next_page(start + size) - getpagesize();
    if (first < end && is_in_segment(start))
        return hls_segment.zero_pages(first, end - first);
    return first >= end || madvise(first, end - first, MADV_DONTNEED) == 0;
}

void *hls_reserve_table(size_t count, size_t size) {
    void *start = mmap(NULL, count * size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        hls_stop(EXIT_FAILURE, "there is no address space left for the checks; raise 'ulimit -v' "
                               "and 'ulimit -d', or use --no-check");
    madvise(start, count * size, MADV_NOHUGEPAGE);
    return start;
}

void *hls_reserve_common_table(size_t count, size_t size) {
    return hls_ranks_are_processes() ? hls_segment.reserve_table(count * size)
                                     : hls_reserve_table(count, size);
}

int hls_take_page_key(void) {
    return pkey_alloc(0, 0);
}

void hls_return_page_key(int key) {
    pkey_free(key);
}

// Without a key, glibc calls mprotect.
bool hls_protect_pages(void *start, size_t size, bool writable, int key) {
    return pkey_mprotect(start, size, PROT_READ | (writable ? PROT_WRITE : 0), key) == 0;
}

bool hls_can_move_pages(void) {
    return hwloc_topology_is_thissystem(hls_machine) &&
           hwloc_bitmap_weight(hwloc_topology_get_complete_nodeset(hls_machine)) > 1;
}

void hls_move_pages(char *start, size_t size, hwloc_const_nodeset_t memories, bool in_turns,
                    enum hls_move how) {
    // Where the call is forbidden, pages go where they are first touched, and --report says so.
    int status = hwloc_set_area_membind(hls_machine, start, size, memories,
                                        in_turns ? HWLOC_MEMBIND_INTERLEAVE : HWLOC_MEMBIND_BIND,
                                        (int)how | HWLOC_MEMBIND_BYNODESET);
    if (status != 0 && errno == ENOMEM && how != HLS_MOVE_STRICTLY)
        hls_stop(EXIT_FAILURE, "placement has cut memory into too many pieces; place whole blocks "
                               "instead of byte ranges, or raise vm.max_map_count");
}

// The kernel tells only of the pages that this process has mapped.
static void map_pages_of_others(char *start, char *end) {
    unsigned char exists[PAGES_PER_QUESTION];
    char *page = next_page(start) - getpagesize();
    if (!is_in_segment(start) || mincore(page, end - page, exists) != 0)
        return;
    for (int i = 0; page < end; i++, page = next_page(page))
        if (exists[i] & 1)
            (void)*(volatile char *)page;
}

size_t hls_count_pages(char *start, size_t size, hwloc_const_nodeset_t memories,
                       size_t *by_memory) {
    size_t arrived = 0;
    for (char *end = start + size; start < end;) {
        char *bounds[PAGES_PER_QUESTION + 1] = {start};
        int found[PAGES_PER_QUESTION];
        long count = 0;
        for (; count < PAGES_PER_QUESTION && start < end; bounds[++count] = start)
            start = MIN(next_page(start), end);
        map_pages_of_others(bounds[0], start);
        // Given no targets it only asks. libnuma's wrapper would make every job load that library.
        if (syscall(SYS_move_pages, 0, count, bounds, NULL, found, 0) != 0)
            return SIZE_MAX;
        for (long i = 0; i < count; i++) {
            if (found[i] < 0)
                continue;
            size_t bytes = bounds[i + 1] - bounds[i];
            arrived += hwloc_bitmap_isset(memories, found[i]) ? bytes : 0;
            if (by_memory)
                by_memory[found[i]] += bytes;
        }
    }
    return arrived;
}
