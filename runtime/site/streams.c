// SPDX-License-Identifier: LGPL-3.0-or-later
// A stream is its process's own, but a `single` may leave a pointer to it in HLS data. On the heap
// it would lie where other ranks have blocks of their own. So each rank has a *shelf* for such
// streams, which no other maps, and one that follows the pointer faults there.
#include "runtime/site/streams.h"

#include "arch-context.h"
#include "runtime/job/job.h"
#include "runtime/pages/pages.h"
#include "runtime/site/blocks.h"
#include "runtime/site/site.h"
#include "runtime/stacks/source.h"
#include "runtime/sync/region.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLOT = 1024, // glibc's FILE, with its lock and wide buffers, takes half.
    SLOTS = 256,
    SHELF = SLOTS * SLOT,
};

// It must follow glibc's list of streams through the shelf.
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

static struct hls_range shelves;
static char *own_shelf;
static atomic_flag is_taken[SLOTS];

static __thread bool is_opening __attribute__((tls_model("initial-exec")));

size_t reserve_streams(int index, int group_size) {
    size_t size = (size_t)group_size * SHELF;
    shelves = (struct hls_range){(uintptr_t)reserve_table(size), size};
    char *shelf = (char *)shelves.start + (size_t)index * SHELF;
    hls_protect_pages(shelf, SHELF, true, HLS_NO_KEY);
    if (__lsan_register_root_region)
        __lsan_register_root_region(shelf, SHELF);
    own_shelf = shelf;
    return size;
}

struct hls_heap *hls_site_begin_opening(void) {
    struct hls_heap *heap = hls_current_heap;
    is_opening = heap && own_shelf;
    hls_current_heap = is_opening ? HLS_COMMON_HEAP : NULL;
    return heap;
}

void hls_site_end_opening(struct hls_heap *const *heap) {
    is_opening = false;
    hls_current_heap = *heap;
}

// The stream is the first block that glibc asks for.
void *allocate_block_or_stream(size_t size) {
    if (!is_opening)
        return allocate_block(size);
    is_opening = false;
    hls_current_heap = NULL;
    for (size_t slot = 0; size <= SLOT && slot < SLOTS; slot++)
        if (!atomic_flag_test_and_set(&is_taken[slot]))
            return memset(own_shelf + slot * SLOT, 0, SLOT);
    return hls_allocate(1, size);
}

void release_block_or_stream(void *block) {
    if (hls_range_holds(shelves, block))
        atomic_flag_clear(&is_taken[((char *)block - own_shelf) / SLOT]);
    else
        release_block(block);
}

size_t size_of_block_or_stream(const void *block) {
    return hls_range_holds(shelves, block) ? SLOT : size_of_block(block);
}

void hls_site_stop_if_others_stream(int number, const siginfo_t *details, void *context) {
    if (number != SIGSEGV || details->si_code != SEGV_ACCERR ||
        !hls_range_holds(shelves, details->si_addr))
        return;
    int index = hls_current_index();
    int owner = (int)(((uintptr_t)details->si_addr - shelves.start) / SHELF);
    const char *site = hls_region_site(index);
    // A `single` that waits runs on the lowest rank, so one of the two had `nowait`.
    if (site)
        hls_stop(EXIT_FAILURE,
                 "rank %d used a shared stream in the 'single%s' at %s, but its file is open only "
                 "on rank %d; remove 'nowait'%s",
                 hls_rank_of(index), hls_region_parks(index, owner) ? "" : " nowait", site,
                 hls_rank_of(owner), hls_region_parks(index, owner) ? " where it is opened" : "");
    hls_stop(EXIT_FAILURE,
             "rank %d used a shared stream outside 'single' at %s, but its file is open only on "
             "rank %d; move the call into a 'single', or have each rank open the file",
             hls_rank_of(index), hls_source_trail(interrupted_code(context)).text,
             hls_rank_of(owner));
}
