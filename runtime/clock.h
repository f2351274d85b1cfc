// SPDX-License-Identifier: LGPL-3.0-or-later
// Times as plain numbers.
#pragma once

#include <stdint.h>
#include <time.h>

#define HLS_SECOND INT64_C(1000000000)
#define HLS_MILLISECOND (HLS_SECOND / 1000)

// The clock of a thread that has gone reads 0.
static inline int64_t hls_nanoseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * HLS_SECOND + now.tv_nsec;
}

// A macro, since GCC 10 refuses such a function in files that may use no floating point.
#define hls_seconds(clock) ((double)hls_nanoseconds(clock) / HLS_SECOND)

#define HLS_TIMESPEC(time) ((struct timespec){(time) / HLS_SECOND, (time) % HLS_SECOND})
