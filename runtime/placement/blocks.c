// SPDX-License-Identifier: LGPL-3.0-or-later
// Decides where a block of malloc's goes. A line of the placement file comes first, then the kind
// of the `single` that allocates it, then --auto-place.
#include "runtime/placement/blocks.h"

#include "runtime/job/job.h"
#include "runtime/placement/file.h"
#include "runtime/placement/rules.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    USAGE_STATUS = 2
};

static struct hls_filter *filter;
static bool has_stacks;

static struct {
    struct hls_preference preference;
    size_t smallest;
    size_t largest;
} by_size = {.preference.name = "--auto-place", .smallest = SIZE_MAX};

static void parse_sizes(const char *option) {
    char *rest = strdupa(option);
    const char *kind = strsep(&rest, ":");
    const char *smallest = strsep(&rest, ":");
    by_size.largest = SIZE_MAX;
    if (!hls_parse_kind(kind, &by_size.preference.kind))
        hls_stop(USAGE_STATUS,
                 "--auto-place %s: '%s' is not a kind of memory; use default, high_bw, low_lat or "
                 "large_cap",
                 option, kind);
    if (!smallest || !hls_parse_size(smallest, &by_size.smallest) ||
        (rest && !hls_parse_size(rest, &by_size.largest)) || by_size.smallest > by_size.largest)
        hls_stop(USAGE_STATUS,
                 "--auto-place %s: write KIND:MIN or KIND:MIN:MAX with MIN up to MAX, such as "
                 "high_bw:64K:1G",
                 option);
}

static void set_filter(void) {
    filter->asks = true;
    filter->blocks = hls_whole_range;
    filter->blocks.size += hls_segment.common.size;
    filter->smallest = by_size.smallest;
    filter->is_on = has_stacks || filter->smallest < SIZE_MAX;
}

// The child has only the thread that forked, so a lock that another held would never open.
static void stop_placing(void) {
    has_stacks = false;
    by_size.smallest = SIZE_MAX;
    set_filter();
}

void hls_placement_start(struct hls_filter *preloads_filter, const char *file, const char *sizes) {
    if (sizes)
        parse_sizes(sizes);
    has_stacks = file && hls_load_rules(file);
    filter = preloads_filter;
    set_filter();
    pthread_atfork(NULL, NULL, stop_placing);
}

bool hls_serves_malloc(void) {
    return filter;
}

// The latest caller takes the slot, so that one which is busy does not lose it for good.
void hls_give_verdict(const void *caller, size_t frame_size) {
    _Atomic uintptr_t *slot = &filter->verdicts[hls_slot_of(caller)];
    uintptr_t verdict = (uintptr_t)caller | frame_size << HLS_ADDRESS_BITS;
    if (verdict >> HLS_ADDRESS_BITS == frame_size &&
        atomic_load_explicit(slot, memory_order_relaxed) != verdict)
        atomic_store_explicit(slot, verdict, memory_order_relaxed);
}

static struct hls_preference *preference_of_line(size_t size, struct hls_call call) {
    if (!has_stacks)
        hls_give_verdict(call.caller, 0);
    struct hls_preference *preference = has_stacks ? hls_match_stack(call) : NULL;
    if (!preference)
        return NULL;
    hls_mark_used(preference);
    if (!preference->parts || size >= (size_t)getpagesize())
        return preference;
    // It is too small to cut.
    if (preference->parts->start > 0)
        return NULL;
    hls_mark_used(preference->parts);
    return preference->parts;
}

// Returns NULL if neither option has a say. `heap` is where the block would be without them.
static struct hls_preference *preference_of_options(const struct hls_heap *heap, size_t size,
                                                    struct hls_call call) {
    if (!filter->is_on)
        return NULL;
    struct hls_preference *preference = preference_of_line(size, call);
    if (preference || (heap && hls_heap_has_kind(heap)))
        return preference;
    return size >= by_size.smallest && size <= by_size.largest ? &by_size.preference : NULL;
}

// A thread of no rank has no nearest memory. It may also be one that a sanitizer is still starting.
HLS_UNSANITIZED static bool is_for_program(const void *caller) {
    if (hls_own_blocks_depth > 0 || hls_current_index() == HLS_NO_INDEX)
        return false;
    if (!hls_allocates_for_library(caller))
        return true;
    if (filter->is_on)
        hls_give_verdict(caller, 0);
    return false;
}

// Under `ulimit -v` the private heaps may be full while the C library's is not.
static void *result_of(void *block, const struct hls_heap *heap,
                       const struct hls_preference *preference) {
    return block || heap || hls_binds(preference) ? block : HLS_NOT_PLACED;
}

HLS_UNSANITIZED void *hls_place_block(struct hls_request request, struct hls_call call) {
    if (hls_current_heap == HLS_COMMON_HEAP)
        return hls_heap_allocate(HLS_COMMON_HEAP, NULL, request);
    if (!is_for_program(call.caller))
        return HLS_NOT_PLACED;
    struct hls_heap *heap = hls_current_heap;
    struct hls_preference *preference = preference_of_options(heap, request.size, call);
    if (!preference && !heap)
        return HLS_NOT_PLACED;
    void *block =
        hls_heap_allocate(heap ?: hls_private_heap(), preference ?: heap->preference, request);
    return result_of(block, heap, preference);
}

// A private block stays private even inside `single`, since it may be a library's own.
void *hls_place_resized(void *block, size_t size, struct hls_call call) {
    struct hls_heap *heap = hls_heap_of(block);
    struct hls_preference *preference =
        is_for_program(call.caller) ? preference_of_options(heap, size, call) : NULL;
    if (preference)
        return result_of(hls_heap_move(block, preference, size), heap, preference);
    bool is_ours = heap || hls_range_holds(hls_segment.common, block);
    return is_ours ? hls_heap_resize(block, size) : HLS_NOT_PLACED;
}
