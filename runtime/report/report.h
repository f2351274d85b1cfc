// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun --report.
#pragma once

#include "runtime/storage/variables.h"

// Follows placed objects, to count in which memories the kernel has put them. Called before any
// rank starts.
HLS_EXPORT void hls_census_start(void);

// These print on descriptor 2, once the ranks have exited. The first includes the second.
void hls_print_report(void);
void hls_print_census(void);

struct hls_savings {
    int copies;
    uint64_t largest_heap;
    uint64_t bytes; // That the ranks would have needed more with a copy each.
};

struct hls_savings hls_savings_of(const struct hls_definition *definition);
