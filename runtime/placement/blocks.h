// SPDX-License-Identifier: LGPL-3.0-or-later
// What the host's malloc asks of the runtime.
#pragma once

#include "runtime/export.h"
#include "runtime/storage/heap.h"
#include "runtime/storage/shared.h"

enum {
    HLS_CALLER_BITS = 16,
    HLS_CALLER_SLOTS = 1 << HLS_CALLER_BITS,
};

// Lets malloc and free pass most calls on without asking. The host owns it, because it reaches its
// own variables fastest, and the runtime sets it before any rank starts.
struct hls_sieve {
    struct hls_range blocks; // Freeing any other needs no asking.
    uintptr_t is_on;         // Without it, a new block outside `single` needs none either,
    size_t smallest;         // nor with it one below this size
    const void *_Atomic *plain_callers; // from a return address that is in its slot here.
    bool asks;                          // False until the runtime can answer.
};

static inline unsigned hls_slot_of(const void *caller) {
    return (uint32_t)(uintptr_t)caller * 0x9e3779b1U >>
           (32 - HLS_CALLER_BITS); // Fibonacci hashing.
}

static inline bool hls_is_plain(const struct hls_sieve *sieve, const void *caller) {
    return atomic_load_explicit(&sieve->plain_callers[hls_slot_of(caller)], memory_order_relaxed) ==
           caller;
}

// Where a function of the malloc family was called from.
struct hls_call {
    const void *caller; // Its return address.
    void *const *frame; // __builtin_frame_address(0) in it, or in a function that it calls.
};

// `file` and `by_size` are the arguments of --placement and --auto-place, or NULL. Called once,
// after hls_storage_start and before any rank starts.
HLS_EXPORT void hls_placement_start(struct hls_sieve *sieve, const char *file, const char *by_size);

// Names the lines of the placement file that matched nothing. Called once the ranks have exited.
HLS_EXPORT void hls_placement_finish(void);

// What these return when the next allocator is to serve the call.
#define HLS_NOT_PLACED ((void *)-1)

// The second takes a block of any allocator, and a size above 0. NULL means failure, as usual.
HLS_EXPORT void *hls_place_block(struct hls_request request, struct hls_call call);
HLS_EXPORT void *hls_place_resized(void *block, size_t size, struct hls_call call);
