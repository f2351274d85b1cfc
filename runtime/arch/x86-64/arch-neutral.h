// SPDX-License-Identifier: LGPL-3.0-or-later
// Neutral function n jumps to where hls_neutral_targets[n] sends the calling rank.
#pragma once

#define HLS_NEUTRAL_COUNT 16384
#define HLS_NEUTRAL_SIZE 16 // It is even, since C++ takes an odd member pointer for a virtual one.

#ifndef __ASSEMBLER__
#include <stddef.h>

struct hls_neutral_target {
    char *first;    // The function in the clone of index 0.
    size_t span;    // From each clone to the next.
    char *borrowed; // For a thread of no rank.
};

extern char hls_neutral_functions[HLS_NEUTRAL_COUNT][HLS_NEUTRAL_SIZE];
extern struct hls_neutral_target hls_neutral_targets[HLS_NEUTRAL_COUNT];
#endif
