// SPDX-License-Identifier: LGPL-3.0-or-later
// HLS data is write-protected, and a system call that fills it would fail.
#pragma once

#include "runtime/check/check.h"
#include "runtime/registry/shared.h"

#include <sys/uio.h>

// Inlined, so that the check sees who called the function.
__attribute__((always_inline)) static inline int begin_input(const struct iovec *parts, int count) {
    if (__builtin_expect(!hls_checking || !parts, true))
        return 0;
    int shared = 0;
    for (int i = 0; i < count; i++) {
        if (parts[i].iov_len > 0 && hls_is_shared(parts[i].iov_base)) {
            hls_check_input(parts[i].iov_base, parts[i].iov_len);
            shared++;
        }
    }
    return shared;
}

static inline void end_input(const int *count) {
    for (int i = 0; i < *count; i++)
        hls_check_input_done();
}

// These keep the buffers writable to the end of the block.
#define FILLS_PARTS(parts, count) \
    __attribute__((cleanup(end_input), unused)) int input = begin_input(parts, count)
#define FILLS(buffer, size) FILLS_PARTS((&(struct iovec){buffer, size}), 1)
