// SPDX-License-Identifier: LGPL-3.0-or-later
// Sizes are powers of two, and a chunk has blocks of one size, so a block is aligned to its size
// and needs no header. Chunks are taken from the bottom of the common memory, tables from its top.
#include "runtime/site/blocks.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SMALLEST_ORDER = 4,
    ORDERS = 48,
    CHUNK = 1 << 14,
};

struct free_block {
    struct free_block *next;
};

// The blocks of one size.
struct bin {
    struct free_block *released;
    char *fresh;
    char *end_of_fresh;
};

HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct bin bins[ORDERS];
HLS_COMMON static size_t bottom_bytes;
HLS_COMMON static size_t top_bytes;

// The common memory begins with the order of each chunk's blocks.
static unsigned char *order_of(const void *block) {
    return (unsigned char *)hls_segment.common.start +
           ((uintptr_t)block - hls_segment.common.start) / CHUNK;
}

static void check_room(size_t size) {
    bottom_bytes = bottom_bytes ?: roundup(hls_segment.common.size / CHUNK, CHUNK);
    if (size > hls_segment.common.size - bottom_bytes - top_bytes)
        hls_stop(EXIT_FAILURE, "there is no address space left for the books of the HLS data; "
                               "raise 'ulimit -v'");
}

static char *take_fresh(struct bin *bin, int order) {
    size_t size = (size_t)1 << order;
    if (bin->fresh == bin->end_of_fresh) {
        check_room(MAX(size, CHUNK));
        bin->fresh = (char *)hls_segment.common.start + bottom_bytes;
        bin->end_of_fresh = bin->fresh + MAX(size, CHUNK);
        bottom_bytes += MAX(size, CHUNK);
        *order_of(bin->fresh) = order;
    }
    bin->fresh += size;
    return bin->fresh - size;
}

void *allocate_block(size_t size) {
    int order = SMALLEST_ORDER;
    while (order < ORDERS - 1 && (size_t)1 << order < size)
        order++;
    struct bin *bin = &bins[order];
    pthread_mutex_lock(&lock);
    struct free_block *used = bin->released;
    void *block = used ? (void *)used : take_fresh(bin, order);
    bin->released = used ? used->next : NULL;
    pthread_mutex_unlock(&lock);
    return used ? memset(block, 0, (size_t)1 << order) : block;
}

void release_block(void *block) {
    struct bin *bin = &bins[*order_of(block)];
    pthread_mutex_lock(&lock);
    ((struct free_block *)block)->next = bin->released;
    bin->released = block;
    pthread_mutex_unlock(&lock);
}

size_t size_of_block(const void *block) {
    return (size_t)1 << *order_of(block);
}

void *reserve_table(size_t size) {
    pthread_mutex_lock(&lock);
    check_room(roundup(size, CHUNK));
    top_bytes += roundup(size, CHUNK);
    void *table = (char *)hls_segment.common.start + hls_segment.common.size - top_bytes;
    pthread_mutex_unlock(&lock);
    return table;
}

size_t bytes_in_blocks(void) {
    return bottom_bytes;
}

void reopen_blocks(void) {
    lock = HLS_COMMON_LOCK;
}
