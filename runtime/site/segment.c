// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/segment.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/pages/pages.h"
#include "runtime/registry/shared.h"
#include "runtime/site/blocks.h"
#include "runtime/site/modules.h"
#include "runtime/site/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// Far from what the kernel, the dynamic linker and AddressSanitizer hand out.
#define PREFERRED_ADDRESS ((void *)((uintptr_t)3 << (HLS_ADDRESS_BITS - 4)))

enum {
    DATA_PER_COMMON_BYTE = 16, // The map of the blocks takes a third of that.
    DRAFT_SIZE = 64 << 20,     // More than the core needs to start.
    SECONDS_TO_MAP = 120,
    BYTES_PER_BLOCK = 512,    // Of st_blocks.
    SMALLEST_HOLE = 64 << 10, // That is worth a mapping of its own.
};

// Of the file. It begins with the list of the group.
enum offset {
    ARRIVALS = 126 << 20,
    STATICS = 127 << 20,
    DATA = 128 << 20, // Then the common memory.
};

// The linker makes these. section-end.S has both begin a page.
extern char __start_hls_common[] __attribute__((visibility("hidden")));
extern char __stop_hls_common[] __attribute__((visibility("hidden")));

static int file = -1;
static bool is_forked;
static struct hls_range books; // The common memory without the streams.

static size_t common_size(size_t whole_size) {
    return roundup(whole_size / DATA_PER_COMMON_BYTE, HLS_HUGE_PAGE_SIZE) + DRAFT_SIZE;
}

static size_t statics_size(void) {
    return __stop_hls_common - __start_hls_common;
}

static off_t common_offset(void) {
    return DATA + (off_t)hls_shared_range.size;
}

static off_t file_size(void) {
    return common_offset() + (off_t)common_size(hls_whole_range.size);
}

void *reserve_segment(size_t size) {
    void *start = mmap(PREFERRED_ADDRESS, 2 * size + common_size(size), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

const char *obstacle_to_segment(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    if (limit.rlim_cur < (rlim_t)file_size())
        return "'ulimit -f' is too low for a file in memory";
    return ((uintptr_t)__start_hls_common | statics_size()) % getpagesize() == 0
               ? NULL
               : "the linker has not aligned libhls; build HLS with another";
}

static void *map(uintptr_t start, size_t size, int flags, off_t offset) {
    void *mapping = mmap((void *)start, size, PROT_READ | PROT_WRITE,
                         flags | MAP_NORESERVE | (start ? MAP_FIXED : 0), file, offset);
    if (mapping == MAP_FAILED)
        hls_stop(EXIT_FAILURE, "cannot map the HLS data: %s; raise 'ulimit -v' and 'ulimit -d'",
                 strerror(errno));
    // A core dump would make the kernel fill every hole of the file.
    madvise(mapping, size, MADV_DONTDUMP);
    return mapping;
}

// Old kernels take only a mapping that is writable.
static bool zero_pages(char *start, size_t size) {
    char *open = start + (hls_is_shared(start) ? hls_segment.to_open_view : 0);
    return !is_forked && madvise(open, size, MADV_REMOVE) == 0;
}

void draft_segment(const struct group *group) {
    struct hls_range common = {hls_whole_range.start + hls_whole_range.size,
                               common_size(hls_whole_range.size)};
    map(common.start, DRAFT_SIZE, MAP_PRIVATE | MAP_ANONYMOUS, 0);
    hls_segment = (struct hls_segment){
        .process = group->index + 1,
        .data = hls_shared_range,
        .common = common,
        .to_open_view = (ptrdiff_t)(common.start + common.size - hls_shared_range.start),
        .allocate = allocate_block_or_stream,
        .reserve_table = reserve_table,
        .release = release_block_or_stream,
        .size_of = size_of_block_or_stream,
        .zero_pages = zero_pages,
        .is_in_late_module = is_in_late_module,
        .keep_text = keep_text,
        .keep_function = keep_function,
    };
    books = common;
    books.size -= reserve_streams(group->index, group->size);
}

size_t bytes_in_segment(void) {
    struct stat status;
    return fstat(file, &status) == 0 ? status.st_blocks * BYTES_PER_BLOCK : 0;
}

// Where the filled pages from `start` on end, but for small holes.
static off_t end_of_run(off_t start, off_t limit) {
    off_t end = lseek(file, start, SEEK_HOLE);
    for (off_t next; end < limit && (next = lseek(file, end, SEEK_DATA)) >= 0 &&
                     next < MIN(limit, end + SMALLEST_HOLE);)
        end = lseek(file, next, SEEK_HOLE);
    return MIN(end, limit);
}

// A hole gets pages of no file, which stay zeros without a copy.
static void map_privately(struct hls_range range, off_t offset, struct filled_pages *filled) {
    int most_runs = filled->count + MOST_RUNS;
    map(range.start, range.size, MAP_PRIVATE | MAP_ANONYMOUS, 0);
    off_t limit = offset + (off_t)range.size;
    for (off_t start = offset, end; (start = lseek(file, start, SEEK_DATA)) >= 0 && start < limit;
         start = end) {
        end = end_of_run(start, limit);
        struct hls_range run = {range.start + start - offset, end - start};
        if (filled->count == most_runs) {
            run.start = filled->runs[--filled->count].start;
            run.size = range.start + end - offset - run.start;
        }
        map(run.start, run.size, MAP_PRIVATE, end - (off_t)run.size);
        filled->runs[filled->count++] = run;
        filled->bytes += end - start;
    }
}

// The books change all the time, so they are copied at once.
const struct filled_pages *leave_segment(void) {
    static struct filled_pages filled;
    is_forked = true;
    map((uintptr_t)__start_hls_common, statics_size(), MAP_PRIVATE, STATICS);
    hls_touch_pages(__start_hls_common, statics_size());
    map_privately(books, common_offset(), &filled);
    hls_touch_pages((char *)books.start, bytes_in_blocks());
    map_privately(hls_segment.data, DATA, &filled);
    reopen_blocks();
    return &filled;
}

static struct flock lock_of(int index) {
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = index, .l_len = 1};
}

// Each process locks a byte, which the kernel unlocks however it ends.
pid_t process_of(int index) {
    struct flock lock = lock_of(index);
    if (fcntl(file, F_GETLK, &lock) != 0)
        return -1;
    return lock.l_type == F_UNLCK ? 0 : lock.l_pid ?: -1;
}

static bool store(const void *bytes, size_t size, off_t offset) {
    return pwrite(file, bytes, size, offset) == (ssize_t)size;
}

// The nth call takes n times the size of the group.
static void await_arrivals(int count) {
    _Atomic int *arrivals = map(0, sizeof *arrivals, MAP_SHARED, ARRIVALS);
    int64_t limit = hls_nanoseconds(CLOCK_MONOTONIC) + SECONDS_TO_MAP * HLS_SECOND;
    for (++*arrivals; *arrivals < count; usleep(200))
        if (hls_nanoseconds(CLOCK_MONOTONIC) > limit)
            hls_stop(EXIT_FAILURE, "a rank of this node has died while starting");
    munmap((void *)arrivals, sizeof *arrivals);
}

void share_segment(const struct group *group) {
    file = group->file;
    struct flock lock = lock_of(group->index);
    if (ftruncate(file, file_size()) != 0 || fcntl(file, F_SETLK, &lock) != 0 ||
        (group->index == 0 &&
         !(store(__start_hls_common, statics_size(), STATICS) &&
           store((void *)hls_segment.common.start, bytes_in_blocks(), common_offset()))))
        hls_stop(EXIT_FAILURE, "cannot fill the file of the HLS data: %s", strerror(errno));
    await_arrivals(group->size);
    map(hls_segment.data.start, hls_segment.data.size, MAP_SHARED, DATA);
    map(books.start, books.size, MAP_SHARED, common_offset());
    map((uintptr_t)__start_hls_common, statics_size(), MAP_SHARED, STATICS);
    map(hls_segment.data.start + hls_segment.to_open_view, hls_segment.data.size, MAP_SHARED, DATA);
    await_arrivals(2 * group->size); // Only now do all hear if one stops the job.
}
