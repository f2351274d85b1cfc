// SPDX-License-Identifier: LGPL-3.0-or-later
// How much memory there is, and how to say it.
#pragma once

#include <stdint.h>

// The bytes that this process could touch now before the OOM killer came.
uint64_t hls_available_memory(void);

struct hls_size_text {
    char text[16];
};

// Such as "12 B" or "1.5 GiB".
struct hls_size_text hls_size_text(uint64_t bytes);
