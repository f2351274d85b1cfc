// SPDX-License-Identifier: LGPL-3.0-or-later
// A chain of dependent loads that all go to memory, for measuring its latency. The lines are
// flushed before each lap, so the chain need not outgrow the caches, and it lies in huge pages, so
// the loads hit the TLB.
#pragma once

#include "arch.h"

#include <hwloc.h>

enum {
    CHAIN_LINKS = 2048,
    CHAIN_BYTES = CHAIN_LINKS * HLS_PAGE_SIZE // Prefetchers stay within a page.
};

// On the memory of that number.
char *lay_chain(int domain);

// Returns the nanoseconds of the calling thread's own time for each load.
double follow_chain(const char *chain);
