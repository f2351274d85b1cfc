// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/keeper/extents.h"

#include "runtime/job/memory.h"
#include "runtime/share/keeper/index.h"
#include "runtime/share/keeper/keeper.h"
#include "runtime/share/keeper/report.h"
#include "runtime/share/keeper/scope.h"
#include "runtime/share/kernel.h"
#include "runtime/share/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SMALLEST_WINDOW = 4 << 20,
    DESCRIPTORS_PER_RANK = 8,
    SECONDS_UNUSED = 2,
    BLOCK = 512,
};

struct count {
    uint32_t extent;
    int64_t bytes;
};

static void *extents; // A tree.
static uint32_t last_number;
static double last_failure = -1;

// Both kinds of tree have their key first.
static int compare_numbers(const void *one, const void *other) {
    uint32_t first = *(const uint32_t *)one, second = *(const uint32_t *)other;
    return (first > second) - (first < second);
}

static void *find(uint32_t number, void *const *tree) {
    void **node = tfind(&number, tree, compare_numbers);
    return node ? *node : NULL;
}

// Small ones are freed sooner when a table is rewritten, but each border costs a huge page.
static size_t window_size(const struct offer *offer) {
    size_t size = SMALLEST_WINDOW;
    while (size < LARGEST_WINDOW && 16 * size <= offer->region_size)
        size *= 2;
    return size;
}

static uint32_t *guide_of(struct member *helper, const struct offer *offer) {
    uint64_t key = offer->place.region * 0x9e3779b97f4a7c15;
    return &helper->guides[((key >> 32) + offer->position / window_size(offer)) % GUIDES];
}

void follow_extent(struct member *helper, const struct offer *offer, const struct extent *extent,
                   uint32_t offset) {
    uint32_t *guide = guide_of(helper, offer);
    if (offset - extent->start == offer->position % window_size(offer))
        *guide = MAX(*guide, extent->number);
}

void take_guide(struct member *helper, const struct offer *offer, struct member *other,
                const struct offer *others_offer) {
    uint32_t *guide = guide_of(helper, offer);
    *guide = MAX(*guide, *guide_of(other, others_offer));
}

static bool leaves_descriptors_for_ranks(int descriptor) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    errno = EMFILE;
    return (rlim_t)descriptor + DESCRIPTORS_PER_RANK * (keeper_plan.ranks + 1L) < limit.rlim_cur;
}

// Its offsets in huge pages are the publisher's.
static struct extent *make_extent(const struct offer *offer) {
    size_t before = offer->position % window_size(offer);
    struct extent made = {
        .number = last_number + 1,
        .writable = memfd_create("hlsshare-pool", MFD_ALLOW_SEALING),
        .readable = -1,
        .start = (offer->place.address - before) % HUGE_PAGE,
        .size = MIN(window_size(offer), offer->region_size - (offer->position - before)),
    };
    if (made.writable >= 0 && leaves_descriptors_for_ranks(made.writable) &&
        ftruncate(made.writable, made.start + made.size) == 0 &&
        fchmod(made.writable, S_IRUSR) == 0 &&
        fcntl(made.writable, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        made.readable = open(path_with("/proc/self/fd/", made.writable, "").text, O_RDONLY);
    if (made.readable < 0) {
        int error = errno;
        close(made.writable);
        errno = error;
        return NULL;
    }
    made.object = object_like(offer);
    struct extent *extent = memcpy(hls_allocate(1, sizeof made), &made, sizeof made);
    last_number++;
    tsearch(extent, &extents, compare_numbers);
    return extent;
}

// Early, when there is little to copy. The rest of the page is likely to follow an urged chunk.
static void make_huge_page(struct extent *extent, size_t offset) {
    size_t start = offset & -HUGE_PAGE;
    uint64_t bit = UINT64_C(1) << start / HUGE_PAGE;
    if (extent->huge_pages & bit || start < extent->start ||
        start + HUGE_PAGE > extent->start + extent->size)
        return;
    extent->huge_pages |= bit;
    char *room = mmap(NULL, 2 * HUGE_PAGE, PROT_NONE, PRIVATE_ZEROS, -1, 0);
    if (room == MAP_FAILED)
        return;
    void *page = (void *)round_up((uintptr_t)room, HUGE_PAGE);
    if (mmap(page, HUGE_PAGE, PROT_READ, MAP_SHARED | MAP_FIXED, extent->writable, (off_t)start) ==
        page)
        madvise(page, HUGE_PAGE, ADVICE_COLLAPSE);
    munmap(room, 2 * HUGE_PAGE);
}

static bool write_chunk(struct extent *extent, const struct offer *offer, const char *bytes,
                        size_t before) {
    extent->is_written[before / CHUNK_SIZE] = true;
    extent->last_write = hls_seconds(CLOCK_MONOTONIC);
    prefer_memory(offer->memory);
    errno = ENOSPC;
    if (pwrite(extent->writable, bytes, offer->size, (off_t)(extent->start + before)) !=
        offer->size)
        return false;
    if (offer->wants_huge_pages && offer->is_urged)
        make_huge_page(extent, extent->start + before);
    struct stat status = {0};
    fstat(extent->writable, &status);
    count_for_report(extent->object, status.st_blocks * BLOCK - extent->bytes, 0);
    extent->bytes = status.st_blocks * BLOCK;
    return true;
}

struct extent *store_chunk(struct member *helper, const struct offer *offer, const char *bytes,
                           uint32_t *offset) {
    size_t before = offer->position % window_size(offer);
    uint32_t *guide = guide_of(helper, offer);
    struct extent *extent = find(*guide, &extents);
    if (before % CHUNK_SIZE != 0)
        return NULL;
    if (!extent || before + offer->size > extent->size || extent->is_written[before / CHUNK_SIZE])
        extent = make_extent(offer);
    if (!extent || !write_chunk(extent, offer, bytes, before)) {
        say_why(POOL_IS_FULL, strerror(errno));
        last_failure = hls_seconds(CLOCK_MONOTONIC);
        return NULL;
    }
    *guide = extent->number;
    *offset = extent->start + before;
    return extent;
}

bool is_pool_full(void) {
    return last_failure >= 0 && hls_seconds(CLOCK_MONOTONIC) - last_failure < 1;
}

int descriptor_of_extent(uint32_t number) {
    const struct extent *extent = find(number, &extents);
    return extent ? extent->readable : -1;
}

static void drop(struct extent *extent) {
    tdelete(extent, &extents, compare_numbers);
    forget_entries(extent->entries);
    count_for_report(extent->object, -extent->bytes, 0);
    close(extent->writable);
    close(extent->readable);
    free(extent);
}

static void change_uses(uint32_t number, int64_t bytes) {
    struct extent *extent = find(number, &extents);
    if (!extent)
        return;
    extent->used_bytes += bytes;
    count_for_report(extent->object, 0, bytes);
    if (bytes < 0 && extent->used_bytes <= 0)
        drop(extent);
}

void count_uses(struct member *helper, struct use use) {
    struct count *count = find(use.extent, &helper->uses);
    if (!count) {
        count = hls_allocate(1, sizeof *count);
        count->extent = use.extent;
        tsearch(count, &helper->uses, compare_numbers);
    }
    count->bytes += use.bytes;
    if (count->bytes == 0) {
        tdelete(count, &helper->uses, compare_numbers);
        free(count);
    }
    change_uses(use.extent, use.bytes);
}

static void end_count(void *node) {
    struct count *count = node;
    change_uses(count->extent, -count->bytes);
    free(count);
}

void end_uses(struct member *helper) {
    tdestroy(helper->uses, end_count);
}

static struct extent *unused;
static double last_look;

static void collect_if_unused(const void *node, VISIT visit, int depth) {
    (void)depth;
    struct extent *extent = *(struct extent *const *)node;
    if ((visit == postorder || visit == leaf) && extent->used_bytes <= 0 &&
        last_look - extent->last_write > SECONDS_UNUSED) {
        extent->next_unused = unused;
        unused = extent;
    }
}

void drop_unused_extents(void) {
    double now = hls_seconds(CLOCK_MONOTONIC);
    if (now - last_look < 1)
        return;
    last_look = now;
    twalk(extents, collect_if_unused);
    while (unused) {
        struct extent *extent = unused;
        unused = extent->next_unused;
        drop(extent);
    }
}
