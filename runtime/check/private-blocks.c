// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/private-blocks.h"

#include "arch.h"
#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/registry/shared.h"

#include <errno.h>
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

static bool read_header(const char *address, struct header *header) {
    return copy_if_mapped(header, address, sizeof *header) == sizeof *header &&
           header->size > FLAGS && (header->size & ~(size_t)FLAGS) % sizeof *header == 0 &&
           header->size >> HLS_ADDRESS_BITS == 0;
}

size_t private_block_size(const char *start) {
    uintptr_t address = (uintptr_t)start;
    struct header own, next;
    if (address < LOWEST_MAPPING || address >> HLS_ADDRESS_BITS || address % sizeof own != 0 ||
        hls_is_shared(start))
        return 0;
    if (__sanitizer_get_ownership)
        return __sanitizer_get_ownership(start) ? __sanitizer_get_allocated_size(start) : 0;
    const char *chunk = start - sizeof own;
    if (!read_header(chunk, &own))
        return 0;
    size_t size = own.size & ~(size_t)FLAGS;
    if (own.size & IS_MAPPED) {
        uintptr_t ends = ((uintptr_t)chunk - own.previous_size) | ((uintptr_t)chunk + size);
        return ends % getpagesize() == 0 ? size - sizeof own : 0;
    }
    bool is_used = read_header(chunk + size, &next) && next.size & PREVIOUS_IS_USED;
    return is_used ? size - sizeof own.size : 0;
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

void add_linked_blocks(struct private_blocks *list) {
    HLS_OWN_BLOCKS;
    void *seen = NULL;
    char *words[512];
    for (size_t i = 0; i < list->count; i++) {
        struct hls_range block = list->items[i];
        for (size_t done = 0; done < block.size; done += sizeof words) {
            size_t copied = copy_if_mapped(words, (const char *)block.start + done,
                                           MIN(block.size - done, sizeof words));
            for (char **word = words; word < words + copied / sizeof *words; word++) {
                size_t size =
                    hls_find(*word, &seen, compare_addresses) ? 0 : private_block_size(*word);
                if (size == 0)
                    continue;
                hls_insert(*word, &seen, compare_addresses);
                add_private_block(list, *word, size);
            }
        }
    }
    tdestroy(seen, keep);
}
