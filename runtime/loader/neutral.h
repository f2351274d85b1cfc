// SPDX-License-Identifier: LGPL-3.0-or-later
// Stand-ins for functions and virtual tables that work for any rank. job/ranks.h describes them.
#pragma once

#include "arch-neutral.h"
#include "runtime/job/ranks.h"

void *hls_neutral_function(void *function);
bool hls_neutral_table(const void *table, struct hls_virtual_table *result);

// Some rank's clone of what a neutral function stands for. Any other value stays.
static inline void *hls_behind_neutral(void *function) {
    size_t number = ((uintptr_t)function - (uintptr_t)hls_neutral_functions) / HLS_NEUTRAL_SIZE;
    return number < HLS_NEUTRAL_COUNT ? hls_neutral_targets[number].borrowed : function;
}
