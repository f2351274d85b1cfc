// SPDX-License-Identifier: LGPL-3.0-or-later
// Which buffers take a call off its short path.
#include "runtime/site/mpi/layer.h"

struct watched_buffers watched_buffers;

void watch_all_buffers(int change) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int reasons;
    pthread_mutex_lock(&lock);
    reasons += change;
    watched_buffers.start = reasons > 0 ? 0 : hls_segment.data.start;
    watched_buffers.end =
        reasons > 0 ? UINTPTR_MAX : hls_segment.data.start + hls_segment.data.size;
    pthread_mutex_unlock(&lock);
}

// That of libhls has run, which has mapped the segment.
__attribute__((constructor)) static void watch_shared_buffers(void) {
    watch_all_buffers(0);
}
