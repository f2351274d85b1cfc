// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/split_copy.h"

#include "runtime/job/job.h"
#include "runtime/order.h"
#include "runtime/sync/wait.h"

// Below the first size, inviting the helper costs more than it saves. The second bounds the time
// that one rank waits for the other's last chunk.
enum {
    SMALLEST_SPLIT = 16 << 10,
    LARGEST_CHUNK = 128 << 10
};

bool split_copy_pays(size_t bytes) {
    return bytes >= SMALLEST_SPLIT && !hls_job->oversubscribed;
}

// Even, so that two ranks of equal speed finish together.
static size_t chunk_count(size_t bytes) {
    return 2 * ((bytes - 1) / (2 * LARGEST_CHUNK) + 1);
}

static size_t chunk_start(size_t chunk, size_t chunks, size_t bytes) {
    return chunk == chunks ? bytes : bytes / chunks * chunk & -(size_t)HLS_CACHE_LINE;
}

// Returns the number of chunks that this rank copied.
static size_t take_chunks(struct split_copy *copy, const struct span *to, const struct span *from,
                          int partner) {
    size_t chunks = chunk_count(to->bytes);
    size_t mine = 0;
    // Relaxed: the counter only keeps the two ends from meeting.
    for (; atomic_fetch_add_explicit(&copy->chunks_taken, 1, memory_order_relaxed) < chunks;
         mine++) {
        size_t chunk = self.index < partner ? mine : chunks - 1 - mine;
        size_t start = chunk_start(chunk, chunks, to->bytes);
        span_copy(to, start, from, start, chunk_start(chunk + 1, chunks, to->bytes) - start);
    }
    return mine;
}

void split_copy_lead(struct split_copy *copy, const struct span *to, const struct span *from,
                     int partner) {
    size_t helped = chunk_count(to->bytes) - take_chunks(copy, to, from, partner);
    // The helper is in the middle of a chunk and needs nothing from us, so we make no progress.
    struct hls_wait wait = {.index = self.index};
    while (atomic_load_explicit(&copy->chunks_helped, memory_order_acquire) != helped)
        hls_pause(&wait);
    hls_show_acquire(&copy->chunks_helped);
}

void split_copy_help(struct split_copy *copy, const struct span *to, const struct span *from,
                     int partner) {
    size_t mine = take_chunks(copy, to, from, partner);
    if (mine == 0)
        return;
    hls_show_release(&copy->chunks_helped);
    // Release: publishes the bytes.
    atomic_store_explicit(&copy->chunks_helped, mine, memory_order_release);
    hls_ring(partner);
}
