// SPDX-License-Identifier: LGPL-3.0-or-later
// Batch systems and containers limit a job's memory with control groups, of version 1 or 2.
#pragma once

#include <limits.h>
#include <stdint.h>

struct hls_control_group {
    uint64_t limit; // In bytes, or UINT64_MAX.
    int version;
    char folder[PATH_MAX];
};

// Of this process's group and its ancestors, the widest that has the lowest limit.
void hls_find_control_group(struct hls_control_group *group);
