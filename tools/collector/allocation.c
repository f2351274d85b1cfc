// SPDX-License-Identifier: LGPL-3.0-or-later
// Follows the blocks that the program and its cloned libraries allocate. These functions stand
// before the process's allocator, whichever that is, so they see the blocks of HLS heaps too.
#include "include/hls.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/watch.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

// `defined` is how many bytes at the start have a defined value.
static void *adopt(void *start, size_t size, size_t defined, const uintptr_t *return_slot) {
    if (!start || size == 0 || !enter())
        return start;
    const struct site *site = site_of_call(return_slot);
    if (site->key) {
        struct ledger *ledger = ledger_for((uintptr_t)start);
        pthread_mutex_lock(&ledger->lock);
        struct object *object = object_for(ledger, RAW_HEAP, site, NULL);
        if (request.cache || request.latency || !object->entry->is_temporary) {
            struct block *block = add_block(ledger, object, (uintptr_t)start, size);
            clear_block(ledger, block, defined);
            if (request.writes && site->has_users_code && !object->entry->is_shared) {
                note_action(ledger, block, RAW_ALLOCATE, site);
                watch_block(ledger, block);
            }
        }
        pthread_mutex_unlock(&ledger->lock);
    }
    leave();
    return start;
}

// It must be called before the block is given back, or another thread could have it already.
static void disown(const void *start, bool keeps_contents) {
    if (!start || !enter())
        return;
    struct site site = request.writes ? site_in_program() : (struct site){0};
    struct ledger *ledger = ledger_for((uintptr_t)start);
    pthread_mutex_lock(&ledger->lock);
    struct block *block = block_at(ledger, (uintptr_t)start);
    if (block && block->is_live) {
        if (!keeps_contents && block->start == (uintptr_t)start)
            compare_before_free(ledger, block);
        if (request.writes && block->object->entry && !block->object->entry->is_shared)
            note_action(ledger, block, RAW_FREE, &site);
        unwatch_block(ledger, block);
        log_residence(ledger, block);
        release_block(block);
    }
    pthread_mutex_unlock(&ledger->lock);
    leave();
}

// Returns how many bytes realloc keeps. The ledger's size would be too few: the program may have
// used the slack, or a library under --share-lib may have resized the block unseen.
static size_t disown_for_resize(void *block, size_t size) {
    disown(block, size > 0);
    return block ? malloc_usable_size(block) : 0;
}

// Returns zeroed pages for a block that is to be watched, and otherwise NULL.
static void *take_pages(size_t size, const uintptr_t *return_slot) {
    if (!request.writes || !enter())
        return NULL;
    size_t page = alignment_for_watch(site_of_call(return_slot), size);
    leave();
    void *start = page ? memalign(page, roundup(size, page)) : NULL;
    if (start && madvise(start, roundup(size, page), MADV_DONTNEED) != 0)
        memset(start, 0, size);
    return start;
}

static void *own_malloc(size_t size) {
    return adopt(take_pages(size, RETURN_SLOT()) ?: malloc(size), size, 0, RETURN_SLOT());
}

static void *own_calloc(size_t count, size_t size) {
    size_t bytes;
    void *pages =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : take_pages(bytes, RETURN_SLOT());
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
    disown(block, false);
    free(block);
}

// A block with a guard page, such as a coroutine's stack, could no longer be read or cleared.
static int own_mprotect(void *start, size_t size, int protection) {
    if (!(protection & PROT_READ))
        disown(start, true);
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
    {"mprotect", own_mprotect},
    {"hls_malloc", own_hls_malloc},
    {"hls_calloc", own_hls_calloc},
    {"hls_realloc", own_hls_realloc},
    {"hls_aligned_alloc", own_hls_aligned_alloc},
    {"hls_posix_memalign", own_hls_posix_memalign},
    {"hls_free", own_free},
    {0},
};
