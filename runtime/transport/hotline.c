// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/transport/hotline.h"

#include "runtime/job/job.h"

#include <pthread.h>
#include <sys/param.h>

static struct hls_hotline *hotlines; // One per pair.

static size_t pairs_below(int index) {
    return (size_t)index * (index - 1) / 2;
}

static void map_hotlines(void) {
    hotlines = hls_map_queues(pairs_below(hls_job->node_size) * sizeof *hotlines);
}

struct hls_handset hls_hotline_between(int own, int other) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_hotlines);
    struct hls_hotline *hotline = &hotlines[pairs_below(MAX(own, other)) + MIN(own, other)];
    return (struct hls_handset){
        .hotline = hotline,
        .own_half = own < other ? UINT32_MAX : ~(uint64_t)UINT32_MAX,
        .own_inbox = &hls_inboxes[own],
        .other_inbox = &hls_inboxes[other],
    };
}
