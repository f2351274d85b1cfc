// SPDX-License-Identifier: LGPL-3.0-or-later
// Follows the blocks that the program and its cloned libraries allocate. These functions stand
// before the process's allocator, whichever that is, so they see the blocks of HLS heaps too.
#include "include/hls.h"
#include "runtime/job/job.h"
#include "runtime/loader/loader.h"
#include "tools/collector/blocks.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/watch.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

// The rank's own C library has a version of it.
static void *next_mmap;

static void begin_block(struct ledger *ledger, struct block *block, const struct site *site) {
    const struct raw_object *entry = block->object->entry;
    if (!request.writes || entry->is_shared || (site && !site->has_users_code))
        return;
    if (site)
        note_action(ledger, block, entry->is_mapping ? RAW_MAP : RAW_ALLOCATE, site);
    watch_block(ledger, block);
}

static void end_block(struct ledger *ledger, struct block *block, const struct site *site) {
    if (request.writes && block->object->entry && !block->object->entry->is_shared)
        note_action(ledger, block, RAW_FREE, site);
    unwatch_block(ledger, block);
    log_residence(ledger, block);
}

void start_allocations(void) {
    block_begins = begin_block;
    block_ends = end_block;
}

// Returns zeroed pages for a block that is to be watched, and otherwise NULL.
static void *take_pages(size_t size, const uintptr_t *return_slot) {
    if (!enter())
        return NULL;
    size_t page = alignment_for_watch(site_of_call(return_slot), size);
    leave();
    void *start = page ? memalign(page, roundup(size, page)) : NULL;
    if (start && madvise(start, roundup(size, page), MADV_DONTNEED) != 0)
        memset(start, 0, size);
    return start;
}

static void *own_malloc(size_t size) {
    void *pages = request.writes ? take_pages(size, RETURN_SLOT()) : NULL;
    return adopt(pages ?: malloc(size), size, 0, RETURN_SLOT());
}

static void *own_calloc(size_t count, size_t size) {
    size_t bytes;
    void *pages = !request.writes || __builtin_mul_overflow(count, size, &bytes)
                      ? NULL
                      : take_pages(bytes, RETURN_SLOT());
    return adopt(pages ?: calloc(count, size), count * size, SIZE_MAX, RETURN_SLOT());
}

static void *own_realloc(void *block, size_t size) {
    size_t kept = disown_for_resize(block, size);
    return adopt(realloc(block, size), size, kept, RETURN_SLOT());
}

static void *own_reallocarray(void *block, size_t count, size_t size) {
    size_t kept = disown_for_resize(block, count * size);
    return adopt(reallocarray(block, count, size), count * size, kept, RETURN_SLOT());
}

static void *own_memalign(size_t alignment, size_t size) {
    return adopt(memalign(alignment, size), size, 0, RETURN_SLOT());
}

static void *own_aligned_alloc(size_t alignment, size_t size) {
    return adopt(aligned_alloc(alignment, size), size, 0, RETURN_SLOT());
}

static void *own_valloc(size_t size) {
    return adopt(valloc(size), size, 0, RETURN_SLOT());
}

static int own_posix_memalign(void **block, size_t alignment, size_t size) {
    int error = posix_memalign(block, alignment, size);
    adopt(error ? NULL : *block, size, 0, RETURN_SLOT());
    return error;
}

static void own_free(void *block) {
    disown(block);
    free(block);
}

static void *own_mmap(void *start, size_t size, int protection, int flags, int file, off_t offset) {
    typeof(mmap) *next = hls_address_in_clone(next_mmap, MAX(hls_current_index(), 0));
    if (flags & MAP_FIXED)
        disown_pages(start, size);
    return adopt_mapping(next(start, size, protection, flags, file, offset), size, protection,
                         flags, RETURN_SLOT());
}

static void *own_mremap(void *start, size_t size, size_t new_size, int flags, void *target) {
    return follow_remap(mremap, start, size, new_size, flags, target, RETURN_SLOT());
}

static int own_munmap(void *start, size_t size) {
    disown_pages(start, size);
    return munmap(start, size);
}

static int own_mprotect(void *start, size_t size, int protection) {
    if (!(protection & PROT_READ))
        lose_pages(start, size);
    return mprotect(start, size, protection);
}

static void *own_hls_malloc(hls_kind_t kind, size_t size) {
    return adopt(hls_malloc(kind, size), size, 0, RETURN_SLOT());
}

static void *own_hls_calloc(hls_kind_t kind, size_t count, size_t size) {
    return adopt(hls_calloc(kind, count, size), count * size, SIZE_MAX, RETURN_SLOT());
}

static void *own_hls_realloc(hls_kind_t kind, void *block, size_t size) {
    size_t kept = disown_for_resize(block, size);
    return adopt(hls_realloc(kind, block, size), size, kept, RETURN_SLOT());
}

static void *own_hls_aligned_alloc(hls_kind_t kind, size_t alignment, size_t size) {
    return adopt(hls_aligned_alloc(kind, alignment, size), size, 0, RETURN_SLOT());
}

static int own_hls_posix_memalign(hls_kind_t kind, void **block, size_t alignment, size_t size) {
    int error = hls_posix_memalign(kind, block, alignment, size);
    adopt(error ? NULL : *block, size, 0, RETURN_SLOT());
    return error;
}

void *wrap_mmap(const char *name, void *next) {
    if (strcmp(name, "mmap") != 0 && strcmp(name, "mmap64") != 0)
        return NULL;
    next_mmap = next;
    return own_mmap;
}

const struct replacement allocation_replacements[] = {
    {"malloc", own_malloc},
    {"calloc", own_calloc},
    {"realloc", own_realloc},
    {"reallocarray", own_reallocarray},
    {"memalign", own_memalign},
    {"aligned_alloc", own_aligned_alloc},
    {"valloc", own_valloc},
    {"posix_memalign", own_posix_memalign},
    {"free", own_free},
    {"mremap", own_mremap},
    {"munmap", own_munmap},
    {"mprotect", own_mprotect},
    {"hls_malloc", own_hls_malloc},
    {"hls_calloc", own_hls_calloc},
    {"hls_realloc", own_hls_realloc},
    {"hls_aligned_alloc", own_hls_aligned_alloc},
    {"hls_posix_memalign", own_hls_posix_memalign},
    {"hls_free", own_free},
    {0},
};
