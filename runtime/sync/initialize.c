// SPDX-License-Identifier: LGPL-3.0-or-later
// Runs a variable's initialiser once per instance. What it allocates goes to the variable's heap.
#include "runtime/sync/initialize.h"

#include "runtime/job/job.h"
#include "runtime/order.h"
#include "runtime/storage/variables.h"
#include "runtime/sync/team.h"
#include "runtime/sync/wait.h"

#include <stdlib.h>

// The innermost copy that this thread is initialising.
static __thread struct hls_copy *unfinished __attribute__((tls_model("initial-exec")));

struct hls_copy *hls_copy_to_initialize(const void *address) {
    struct hls_copy *copy = hls_copy_at(address);
    if (!copy || hls_current_index() == HLS_NO_INDEX)
        hls_stop(EXIT_FAILURE, "%p was to be initialised, but is no rank's HLS variable", address);
    return copy;
}

void hls_begin_initialization(struct hls_copy *copy) {
    copy->outer_copy = unfinished;
    copy->outer_heap = hls_switch_heap(&copy->heap);
    unfinished = copy;
    HLS_NOTIFY(writing_begins, copy->heap.instance);
}

void hls_end_initialization(struct hls_copy *copy) {
    HLS_NOTIFY(writing_ends);
    HLS_NOTIFY(writing_has_ended);
    unfinished = copy->outer_copy;
    hls_switch_heap(copy->outer_heap);
}

bool hls_initialize(const void *address) {
    struct hls_copy *copy = hls_copy_to_initialize(address);
    if (!atomic_exchange(&copy->claimed, true)) {
        hls_begin_initialization(copy);
        return true;
    }
    for (struct hls_wait wait = {.index = hls_current_index()}; !copy->initialized;) {
        hls_progress(wait.index);
        hls_pause(&wait);
    }
    hls_show_acquire(&copy->initialized);
    hls_catch_up();
    return false;
}

void hls_initialize_done(const void *address) {
    struct hls_copy *copy = hls_copy_to_initialize(address);
    hls_end_initialization(copy);
    hls_show_release(&copy->initialized);
    copy->initialized = true;
    hls_ring_all(copy->heap.instance);
}

void hls_check_not_initializing(int index, const char *pragma, const char *site) {
    if (unfinished && unfinished->heap.instance->size > 1)
        hls_stop(EXIT_FAILURE,
                 "rank %d reached '%s' (%s) while constructing '%s', which the other ranks skip; "
                 "move it out of the constructor",
                 hls_rank_of(index), pragma, site, unfinished->heap.name);
}

void hls_abandon_initializations(int index) {
    if (unfinished && unfinished->heap.instance->size > 1)
        hls_stop(EXIT_FAILURE, "rank %d exited while initialising '%s', which other ranks wait for",
                 hls_rank_of(index), unfinished->heap.name);
}
