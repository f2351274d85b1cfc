// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/blocks.h"

#include "runtime/share/program/mappings.h"
#include "runtime/share/program/regions.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum {
    HUGE_BLOCK = 32 << 20, // From here on the C library maps each block afresh.
    COLOUR_STEP = 33 * PAGE,
    COPY_STEP = 2 << 20,
};

// The pool can give a huge page only to ranks that agree on the offset in it. Arrays of one size
// get different offsets, or a loop over several would fight for the same lines of the cache.
static size_t offset_in_huge_page(size_t size) {
    static THREAD_LOCAL size_t last_size, repeats;
    repeats = size == last_size ? repeats + 1 : 0;
    last_size = size;
    return (size / PAGE % 61 + repeats) * COLOUR_STEP % HUGE_PAGE;
}

static bool track(char *block, size_t size, void *allocation) {
    begin_change();
    if (is_block(block))
        remove_region(block_slot_at((uintptr_t)block));
    int slot = add_region(HEAP_BLOCK, (uintptr_t)block, size, allocation);
    if (!set_block_slot((uintptr_t)block, slot) && slot) {
        remove_region(slot);
        slot = 0;
    }
    end_change();
    return slot;
}

// Returns the allocation. The merged pages are gone, but the helper will merge no others.
static void *untrack(void *block) {
    uintptr_t start = (uintptr_t)block;
    int slot = block_slot_at(start);
    uintptr_t end = start + (block_size(block) & -PAGE);
    void *allocation = regions[slot].allocation;
    begin_change();
    set_block_slot(start, 0);
    remove_region(slot);
    // Told as advice, so that MPI hears of it. The allocator must never get a page of the pool.
    if (has_merged_pages(start, end) &&
        advise_pages((struct call){
            SYS_madvise, .arguments = {(long)start, (long)(end - start), MADV_DONTNEED}}) != 0 &&
        !zero_merged_pages(start, end))
        allocation = NULL;
    end_change();
    return allocation;
}

// Leaves the pages untouched where it can. They may be merged, registered with MPI, or of a file
// that the allocator has mapped, so this takes our own madvise, and checks that zeros come back.
static void clear(volatile char *pages, size_t size) {
    *pages = 1;
    if (madvise((char *)pages, size, MADV_DONTNEED) != 0 || *pages != 0)
        memset((char *)pages, 0, size);
}

// With memalign, glibc is many times slower for temporaries. Other allocators are not, and have
// more ways to free a block, which would not understand a pointer into its middle.
static char *obtain(struct wish wish, size_t size, void **allocation) {
    size_t alignment = MAX(wish.alignment, PAGE);
    if (!next_allocator.is_glibc) {
        if (next_allocator.posix_memalign(allocation, alignment, size) != 0)
            return NULL;
        if (wish.zero)
            clear(*allocation, size);
        return *allocation;
    }
    size_t offset = size >= HUGE_BLOCK ? offset_in_huge_page(size) & -alignment : 0;
    alignment = size >= HUGE_BLOCK ? MAX(alignment, HUGE_PAGE) : alignment;
    *allocation = wish.zero ? next_allocator.calloc(1, size + alignment)
                            : next_allocator.malloc(size + alignment);
    if (!*allocation)
        return NULL;
    return (char *)*allocation + ((offset - (uintptr_t)*allocation) & (alignment - 1));
}

void *allocate_block(struct wish wish) {
    if (wish.size > PTRDIFF_MAX / 2 || wish.alignment > PTRDIFF_MAX / 2 || !ALLOCATOR(calloc))
        return NULL;
    size_t size = round_up(wish.size, PAGE);
    void *allocation;
    char *block = obtain(wish, size, &allocation);
    if (!block)
        return NULL;
    // What an earlier block has left after the end would spoil the last chunk. Fresh ones are left
    // untouched.
    if (size < HUGE_BLOCK)
        memset(block + wish.size, 0, size - wish.size);
    if (track(block, size, allocation))
        return block;
    next_allocator.free(allocation);
    return NULL;
}

// Other allocators can free or resize a block behind our back, and put another in its place.
size_t block_size(const void *block) {
    if (!next_allocator.is_glibc)
        return next_allocator.malloc_usable_size((void *)block);
    return regions[block_slot_at((uintptr_t)block)].size;
}

void free_block(void *block) {
    next_allocator.free(untrack(block));
}

// The old pages go as the new ones come, so that the data is never there twice.
static void *copy_block(char *block, size_t size) {
    char *copy = allocate_block((struct wish){.size = size}) ?: next_allocator.malloc(size);
    if (!copy)
        return NULL;
    size_t kept = MIN(size, block_size(block));
    for (size_t done = 0; done < kept; done += COPY_STEP) {
        size_t step = MIN(COPY_STEP, kept - done);
        memcpy(copy + done, block + done, step);
        if (kept >= HUGE_BLOCK)
            madvise(block + done, step & -PAGE, MADV_DONTNEED);
    }
    free_block(block);
    return copy;
}

// For a block with no merged page, which the allocator may move without a copy.
static void *reallocate(char *block, size_t wanted) {
    size_t old_size = block_size(block);
    size_t size = round_up(wanted, PAGE);
    char *old = untrack(block);
    size_t offset = block - old;
    size_t slack = next_allocator.is_glibc ? MAX(offset, PAGE) : 0;
    char *allocation = next_allocator.realloc(old, size + slack);
    bool has_failed = !allocation;
    if (has_failed) {
        allocation = old;
        size = old_size;
    }
    char *moved = allocation + offset;
    char *start = (uintptr_t)moved % PAGE == 0 || !slack
                      ? moved
                      : (char *)round_up((uintptr_t)allocation, PAGE);
    if (start != moved)
        memmove(start, moved, MIN(size, old_size));
    // Without a slot, free would not know that the block starts after its allocation.
    if (((uintptr_t)start % PAGE != 0 || !track(start, size & -PAGE, allocation)) &&
        start != allocation)
        start = memmove(allocation, start, MIN(size, old_size));
    return has_failed ? NULL : start;
}

void *resize_block(void *block, size_t size) {
    size_t old_size = block_size(block);
    if (size <= old_size && size >= old_size - old_size / 8)
        return block;
    if (size > PTRDIFF_MAX / 2) {
        errno = ENOMEM;
        return NULL;
    }
    begin_change();
    bool is_merged = has_merged_pages((uintptr_t)block, (uintptr_t)block + old_size);
    void *resized = is_merged ? NULL : reallocate(block, size);
    end_change();
    return is_merged ? copy_block(block, size) : resized;
}
