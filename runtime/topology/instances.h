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

// The number of an instance that stands for the private memory of its one member.
#define HLS_PRIVATE (-1)

const struct hls_instance *hls_instance_around(int index, unsigned scope);
