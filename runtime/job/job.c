// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/job.h"

#include "runtime/clock.h"
#include "runtime/job/common.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"

#include <stdatomic.h>

static struct hls_job this_job;
const struct hls_job *hls_job = &this_job;
const struct hls_rank_kind *hls_rank_kind;
void (*hls_clone_mapped)(const char *path, char *base);

static _Atomic(enum hls_phase) *phases;
int hls_process_index = HLS_NO_INDEX;
__thread int hls_thread_index __attribute__((tls_model("initial-exec"))) = HLS_NO_INDEX;

void hls_job_start(const struct hls_job *job) {
    this_job = *job;
    this_job.first_second = hls_nanoseconds(CLOCK_MONOTONIC) / HLS_SECOND;
    phases = hls_allocate_common(job->node_size, sizeof *phases);
}

void hls_set_index_of_process(int index) {
    hls_process_index = index;
}

void hls_set_current_index(int index) {
    hls_thread_index = index;
}

enum hls_phase hls_phase_of(int index) {
    return atomic_load(&phases[index]);
}

void hls_set_phase(int index, enum hls_phase phase) {
    atomic_store(&phases[index], phase);
}
