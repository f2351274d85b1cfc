// SPDX-License-Identifier: LGPL-3.0-or-later
// Lets malloc and free pass most calls on without asking the runtime. The preload owns the filter,
// because it reaches its own variables fastest, and the runtime sets it before any rank starts.
//
// Under --placement or --auto-place, the runtime leaves a *verdict* on each return address that no
// line can match: the address itself. One that leaves it all to its own caller, as operator new's
// does, has the size of its stack frame in the upper bits.
#pragma once

#include "arch-frames.h"
#include "runtime/registry/shared.h"

#include <stdatomic.h>

enum {
    HLS_CALLER_BITS = 16,
    HLS_CALLER_SLOTS = 1 << HLS_CALLER_BITS,
};

struct hls_filter {
    struct hls_range blocks;     // Freeing any other needs no asking.
    bool is_on;                  // Without it, a new block outside `single` needs none either,
    size_t smallest;             // nor with it one below this size
    _Atomic uintptr_t *verdicts; // whose call is plain. Relaxed: each is a hint, whole in itself.
    bool asks;                   // False until the runtime can answer.
};

// Fibonacci hashing.
static inline unsigned hls_slot_of(const void *caller) {
    return (uint32_t)(uintptr_t)caller * 0x9e3779b1U >> (32 - HLS_CALLER_BITS);
}

// `stack` is the stack pointer as it will be when the call returns.
static inline bool hls_is_plain(const _Atomic uintptr_t *verdicts, const char *stack) {
    for (;;) {
        const void *caller = hls_return_address_below(stack);
        uintptr_t rest =
            atomic_load_explicit(&verdicts[hls_slot_of(caller)], memory_order_relaxed) ^
            (uintptr_t)caller;
        if (__builtin_expect(rest == 0, true))
            return true;
        if (rest % ((uintptr_t)1 << HLS_ADDRESS_BITS) != 0)
            return false;
        stack += rest >> HLS_ADDRESS_BITS;
    }
}

// Says that calls from `caller` are plain, or with a `frame_size` as plain as its own call.
void hls_give_verdict(const void *caller, size_t frame_size);
