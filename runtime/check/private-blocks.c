// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/private-blocks.h"

#include "arch.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/registry/shared.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// What glibc keeps before each block. Its malloc_usable_size would crash on any other pointer.
struct header {
    size_t previous_size;
    size_t size; // With the header, and these flags.
};

enum {
    PREVIOUS_IS_USED = 1,
    IS_MAPPED = 2,
    FLAGS = 7,
    LOWEST_MAPPING = 1 << 16,
};

// NOLINTBEGIN(bugprone-reserved-identifier): these are the sanitizers'.
HLS_EXPORT __attribute__((weak)) int __sanitizer_get_ownership(const void *start);
HLS_EXPORT __attribute__((weak)) size_t __sanitizer_get_allocated_size(const void *start);
// NOLINTEND(bugprone-reserved-identifier)

size_t copy_if_mapped(void *to, const void *from, size_t size) {
    struct iovec local = {to, size}, remote = {(void *)from, size};
    int error = errno;
    long copied = syscall(SYS_process_vm_readv, syscall(SYS_getpid), &local, 1, &remote, 1, 0);
    errno = error;
    return MAX(copied, 0);
}

const char *peek_private(struct piece_cache *cache, const char *address, size_t *size) {
    size_t offset = (uintptr_t)address % PIECE_BYTES;
    size_t slot = (uintptr_t)address / PIECE_BYTES % CACHED_PIECES;
    if ((uintptr_t)address < LOWEST_MAPPING)
        return NULL;
    if (cache->starts[slot] != address - offset) {
        if (copy_if_mapped(cache->bytes[slot], address - offset, PIECE_BYTES) < PIECE_BYTES)
            return NULL;
        cache->starts[slot] = address - offset;
    }
    *size = MIN(*size, PIECE_BYTES - offset);
    return cache->bytes[slot] + offset;
}

static bool read_private(struct piece_cache *cache, void *to, const char *from, size_t size) {
    size_t found = size;
    const char *bytes = peek_private(cache, from, &found);
    return bytes && found == size && memcpy(to, bytes, size);
}

static bool read_header(struct piece_cache *cache, const char *address, struct header *header) {
    return read_private(cache, header, address, sizeof *header) && header->size > FLAGS &&
           (header->size & ~(size_t)FLAGS) % sizeof *header == 0 &&
           header->size >> HLS_ADDRESS_BITS == 0;
}

static size_t block_size(struct piece_cache *cache, const char *start) {
    uintptr_t address = (uintptr_t)start;
    struct header own, next;
    if (address < LOWEST_MAPPING || address >> HLS_ADDRESS_BITS || address % sizeof own != 0 ||
        hls_is_shared(start))
        return 0;
    if (__sanitizer_get_ownership)
        return __sanitizer_get_ownership(start) ? __sanitizer_get_allocated_size(start) : 0;
    const char *chunk = start - sizeof own;
    if (!read_header(cache, chunk, &own))
        return 0;
    size_t size = own.size & ~(size_t)FLAGS;
    if (own.size & IS_MAPPED) {
        uintptr_t ends = ((uintptr_t)chunk - own.previous_size) | ((uintptr_t)chunk + size);
        return ends % getpagesize() == 0 ? size - sizeof own : 0;
    }
    bool is_used = read_header(cache, chunk + size, &next) && next.size & PREVIOUS_IS_USED;
    return is_used ? size - sizeof own.size : 0;
}

size_t private_block_size(const char *start) {
    return block_size(&(struct piece_cache){0}, start);
}

void add_private_block(struct private_blocks *list, const char *start, size_t size) {
    if (list->count == list->capacity) {
        HLS_OWN_BLOCKS;
        list->capacity = 2 * list->capacity + 1;
        list->items = hls_resize(list->items, list->capacity, sizeof *list->items);
    }
    list->items[list->count++] = (struct hls_range){(uintptr_t)start, size};
}

static int compare_addresses(const void *left, const void *right) {
    return HLS_COMPARE((uintptr_t)left, (uintptr_t)right);
}

static void keep(void *block) {
    (void)block;
}

static int compare_blocks(const void *left, const void *right) {
    return HLS_COMPARE(((const struct hls_range *)left)->start,
                       ((const struct hls_range *)right)->start);
}

struct walk {
    struct private_blocks pending;
    void *seen;
    struct piece_cache cache;
};

static void follow_words(struct walk *walk, struct hls_range block) {
    for (size_t done = 0; done + sizeof(char *) <= block.size; done += sizeof(char *)) {
        char *word;
        if (!read_private(&walk->cache, &word, (const char *)block.start + done, sizeof word))
            return;
        size_t size = block_size(&walk->cache, word);
        if (size == 0 || hls_find(word, &walk->seen, compare_addresses))
            continue;
        hls_insert(word, &walk->seen, compare_addresses);
        add_private_block(&walk->pending, word, size);
    }
}

// Depth first, since neighbours in a container tend to be neighbours in memory.
void add_linked_blocks(struct private_blocks *list) {
    HLS_OWN_BLOCKS;
    struct walk walk = {.pending = *list};
    *list = (struct private_blocks){0};
    while (walk.pending.count > 0) {
        struct hls_range block = walk.pending.items[--walk.pending.count];
        add_private_block(list, (const char *)block.start, block.size);
        follow_words(&walk, block);
    }
    free(walk.pending.items);
    tdestroy(walk.seen, keep);
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_blocks);
}
