// SPDX-License-Identifier: 0BSD
// The contract between code from `hlscc --profile` and libhls, which like abi.h never changes its
// meaning. The plugin puts this before each load, and its like before each store:
//
//     if (hls_profile_lot(address) < hls_profile_limit)
//         hls_profile_load(address);
//
// The 16 cache lines of an aligned KiB draw 16 different lots, so a limit of 1 picks one line of
// each. The lot depends only on bits that choose the set in a cache of 256 sets or more, so whole
// sets are picked. It mixes in higher bits so that a stride of a KiB does not pick all or nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HLS_PROFILE_LINE_BITS = 6,
    HLS_PROFILE_LOT_BITS = 4,
    HLS_PROFILE_LOT_MASK = ((1 << HLS_PROFILE_LOT_BITS) - 1) << HLS_PROFILE_LINE_BITS,
};

static inline uintptr_t hls_profile_lot(uintptr_t address) {
    return (address ^ address >> HLS_PROFILE_LOT_BITS) & HLS_PROFILE_LOT_MASK;
}

#pragma GCC visibility push(default)

// 0 unless `hlsprof record --cache` runs the job. Constant once the ranks run.
extern uintptr_t hls_profile_limit;

void hls_profile_load(uintptr_t address);
void hls_profile_store(uintptr_t address);

// For an access that may cover several lines. It is called whatever the limit.
void hls_profile_range(uintptr_t start, size_t size, bool is_store);

#pragma GCC visibility pop
