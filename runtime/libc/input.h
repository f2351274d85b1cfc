// SPDX-License-Identifier: LGPL-3.0-or-later
// Under --check HLS data is write-protected, and a system call that fills it would fail.
#pragma once

#include "runtime/check/check.h"

#include <sys/uio.h>

// Inlined, so that the check sees who called the function.
__attribute__((always_inline)) static inline int begin_input(const struct iovec *parts, int count) {
    if (__builtin_expect(!hls_checking || !parts, true))
        return 0;
    for (int i = 0; i < count; i++)
        hls_check_input(parts[i].iov_base, parts[i].iov_len);
    return count;
}

static inline void end_input(const int *count) {
    for (int i = 0; i < *count; i++)
        HLS_IF_CHECKING(hls_check_forbid());
}

// These keep the buffers writable to the end of the block.
#define FILLS_PARTS(parts, count) \
    __attribute__((cleanup(end_input), unused)) int input = begin_input(parts, count)
#define FILLS(buffer, size) FILLS_PARTS((&(struct iovec){buffer, size}), 1)
