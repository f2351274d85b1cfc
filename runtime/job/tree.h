// SPDX-License-Identifier: LGPL-3.0-or-later
// The C library's search trees, in terms of their items.
#pragma once

#include "runtime/job/job.h"

#include <search.h>
#include <stdlib.h>

#define HLS_COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

// Returns the item that equals `key`, or NULL.
static inline void *hls_find(const void *key, void *const *tree, comparison_fn_t compare) {
    void **found = tfind(key, tree, compare);
    return found ? *found : NULL;
}

// Returns `item`, or its equal if the tree has one.
static inline void *hls_insert(void *item, void **tree, comparison_fn_t compare) {
    void **found = tsearch(item, tree, compare);
    if (!found)
        hls_stop(EXIT_FAILURE, "out of memory for the lists of objects");
    return *found;
}
