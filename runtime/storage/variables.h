// SPDX-License-Identifier: LGPL-3.0-or-later
// The HLS variables of the node, and their copies.
#pragma once

#include "runtime/abi.h"
#include "runtime/job/ranks.h"
#include "runtime/storage/heap.h"

// One instance of a variable.
struct hls_copy {
    char *start; // NULL until a rank of the instance attaches it.
    size_t size;
    const struct hls_definition *definition;
    int users;
    struct hls_heap heap;

    // For hls_initialize.
    _Atomic bool claimed;
    _Atomic bool initialized;
    struct hls_copy *outer_copy;
    struct hls_heap *outer_heap;

    struct hls_lifetime *lifetime; // For hls_construct.
    struct hls_traced **traced;    // For hls_set_shape, by hls_segment.process.
    _Atomic bool image_is_traced;
    struct hls_object *latest_extent; // Of its heaps, for the checks.
};

// Takes any shared heap.
static inline struct hls_copy *hls_copy_with_heap(const struct hls_heap *heap) {
    return (struct hls_copy *)((char *)heap->base - offsetof(struct hls_copy, heap));
}

// What the ranks' descriptors of one variable have in common.
struct hls_definition {
    struct hls_location location;
    const struct hls_variable *descriptor; // The first rank's.
    struct hls_preference preference;
    struct hls_preference heap_preference; // For what its singles allocate.
    struct hls_definition *next;
    struct hls_copy copies[]; // By instance number.
};

static inline bool hls_is_concurrent(const struct hls_variable *variable) {
    return variable->flags & HLS_VARIABLE_CONCURRENT;
}

// All variables, in the order in which they were first attached.
HLS_EXPORT extern struct hls_definition *hls_definitions;

// NULL, or what may overrule the pragma's preference for the variable whose descriptor is at
// `location`.
extern void (*hls_amend_preference)(struct hls_location location,
                                    struct hls_preference *preference);

// Of all copies, and of the blocks that are in their heaps now.
HLS_EXPORT uint64_t hls_bytes_in_copies(void);
