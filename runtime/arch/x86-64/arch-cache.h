// SPDX-License-Identifier: LGPL-3.0-or-later
// Moves lines into and out of the caches.
#pragma once

#include <cpuid.h>
#include <stdbool.h>

static inline bool hls_can_claim_lines(void) {
    const unsigned extended_features = 0x80000001;
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(extended_features, &eax, &ebx, &ecx, &edx) && (ecx & bit_PRFCHW);
}

// Fetches a line for writing, or does nothing if the processor cannot. GCC's built-in emits this
// only under -mprfchw.
static inline void hls_claim_line(const void *line) {
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)line));
}

// Removes a line from all caches, at the latest by the next hls_finish_flushes.
static inline void hls_flush_line(const void *line) {
    __builtin_ia32_clflush(line);
}

static inline void hls_finish_flushes(void) {
    __builtin_ia32_mfence();
}
