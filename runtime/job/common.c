// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/common.h"

#include "runtime/job/tree.h"

#include <string.h>
#include <sys/param.h>

struct hls_segment hls_segment;

void *hls_allocate_common(size_t count, size_t size) {
    if (hls_ranks_are_processes())
        return hls_segment.allocate(count * size);
    return (size % (2 * HLS_CACHE_LINE) == 0 ? hls_allocate_apart : hls_allocate)(count, size);
}

void *hls_resize_common(void *block, size_t count, size_t size) {
    if (!hls_ranks_are_processes())
        return hls_resize(block, count, size);
    size_t room = block ? hls_segment.size_of(block) : 0;
    if (block && count * size <= room)
        return block;
    void *resized = hls_segment.allocate(count * size);
    if (block) {
        memcpy(resized, block, room);
        hls_segment.release(block);
    }
    return resized;
}

char *hls_common_copy(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(hls_allocate_common(size, 1), text, size);
}

void *hls_insert_common(void *item, void **tree, comparison_fn_t compare) {
    HLS_OWN_BLOCKS;
    if (!hls_ranks_are_processes())
        return hls_insert(item, tree, compare);
    struct hls_heap *heap = hls_current_heap;
    hls_current_heap = HLS_COMMON_HEAP;
    void *found = hls_insert(item, tree, compare);
    hls_current_heap = heap;
    return found;
}
