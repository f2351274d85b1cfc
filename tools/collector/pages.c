// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/pages.h"

#include "arch.h"
#include "runtime/job/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

// From the kernel's Documentation/admin-guide/mm/pagemap.rst.
#define IS_EXCLUSIVE (1UL << 56)
#define IS_FILES (1UL << 61)
#define IS_SWAPPED (1UL << 62)
#define IS_PRESENT (1UL << 63)

static int map;

static _Noreturn void fail(void) {
    hls_stop(EXIT_FAILURE, "--share needs /proc/self/pagemap, which cannot be read: %s",
             strerror(errno));
}

void start_pages(void) {
    map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0)
        fail();
}

enum page_state state_of_page(struct page_window *window, uintptr_t address, uintptr_t end) {
    uintptr_t page = address / HLS_PAGE_SIZE;
    if (window->count == 0 || page - window->first >= window->count) {
        size_t wanted =
            MIN((end / HLS_PAGE_SIZE - page + 1) * sizeof *window->entries, sizeof window->entries);
        // Unlike pread, this does not let the thread be cancelled while it holds a lock.
        long size = syscall(SYS_pread64, map, window->entries, wanted, page * sizeof(uint64_t));
        if (size <= 0)
            fail();
        window->first = page;
        window->count = size / sizeof *window->entries;
    }
    uint64_t entry = window->entries[page - window->first];
    if (!(entry & (IS_PRESENT | IS_SWAPPED)))
        return PAGE_ABSENT;
    return entry & (IS_EXCLUSIVE | IS_SWAPPED) && !(entry & IS_FILES) ? PAGE_OWN : PAGE_BORROWED;
}
