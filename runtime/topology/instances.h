// SPDX-License-Identifier: LGPL-3.0-or-later
// The ranks that share one copy of a variable.
#pragma once

#include <stddef.h>

struct hls_instance {
    unsigned scope;
    int number;
    int size;
    int *members; // Indices, ascending.
};

const struct hls_instance *hls_instance_around(int index, unsigned scope);

// Asks for pages that are not touched yet to come from the ordinary memory of the instance's
// cores, interleaved if that is several NUMA nodes.
void hls_place_pages(const struct hls_instance *instance, void *start, size_t size);
