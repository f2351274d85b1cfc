// SPDX-License-Identifier: LGPL-3.0-or-later
// Who the ranks are. A *rank* counts over the whole job; an *index* counts the ranks of this
// node, which are the only ones whose memory can be reached.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

struct hls_job {
    int size;            // Ranks on all nodes.
    int first_rank;      // The rank of index 0; a node's ranks are consecutive.
    int node_size;       // Ranks on this node.
    bool oversubscribed; // They outnumber the processors, so spinning only delays them.
    long first_second;   // Of CLOCK_MONOTONIC. hls_job_start sets it.
    const int *ranks;    // By index, or NULL. Those of processes need not be consecutive.
};

enum hls_phase {
    HLS_PHASE_BEFORE_MPI,
    HLS_PHASE_IN_MPI,
    HLS_PHASE_AFTER_MPI,
};

#define HLS_NO_INDEX (-1)

// Constant once the ranks run.
HLS_EXPORT extern const struct hls_job *hls_job;

// Called once, before any rank starts.
HLS_EXPORT void hls_job_start(const struct hls_job *job);

// For the function below. The neutral functions read the first too.
HLS_EXPORT extern __thread int hls_thread_index __attribute__((tls_model("initial-exec")));
HLS_EXPORT extern int hls_process_index;

// The index of the rank that the calling thread belongs to, or HLS_NO_INDEX. Always inlined, since
// some callers run where a sanitizer cannot.
__attribute__((always_inline)) static inline int hls_current_index(void) {
    return __builtin_expect(hls_thread_index != HLS_NO_INDEX, true) ? hls_thread_index
                                                                    : hls_process_index;
}

HLS_EXPORT void hls_set_current_index(int index);
void hls_set_index_of_process(int index); // For all its threads.

HLS_EXPORT enum hls_phase hls_phase_of(int index);
HLS_EXPORT void hls_set_phase(int index, enum hls_phase phase);

// Prints "hlsrun: MESSAGE" as one line and ends the job with `status`. If several threads get
// here, only the first is heard.
HLS_EXPORT _Noreturn void hls_stop(int status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Whose name the message begins with.
extern const char *hls_speaker;

// NULL, or what writes the ranks' unfinished lines before the message.
HLS_EXPORT extern void (*hls_finish_output)(void);

// The same for a caller that ends the job itself.
HLS_EXPORT void hls_announce_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));

// NULL, or what has more to say before either message.
HLS_EXPORT extern void (*hls_last_words)(void);

// NULL, or what hls_stop calls last, such as to end the job on the other nodes.
extern void (*hls_end_job)(int status);

// The index of a rank that is a thread, or HLS_NO_INDEX when it is on another node.
static inline int hls_index_of(int rank) {
    unsigned index = (unsigned)(rank - hls_job->first_rank);
    return index < (unsigned)hls_job->node_size ? (int)index : HLS_NO_INDEX;
}

static inline int hls_rank_of(int index) {
    return hls_job->ranks ? hls_job->ranks[index] : hls_job->first_rank + index;
}
