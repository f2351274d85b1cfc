// SPDX-License-Identifier: LGPL-3.0-or-later
// The answers of ranks that are processes to the core. Each has the originals of all modules, at
// the same addresses as the others, so a function or a virtual table is neutral as it is.
#include "runtime/site/kind.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/site/failure.h"
#include "runtime/site/modules.h"
#include "runtime/site/segment.h"
#include "runtime/site/site.h"
#include "runtime/site/symbols.h"
#include "runtime/sync/wait.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    NAP = HLS_MILLISECOND,
    POLLS_PER_NAP = 64,
    NAPS_PER_LOOK = 32,
};

// The site's MPI rings no bell, so a sleeper wakes by itself to keep that moving.
static void sleep_on(_Atomic uint32_t *word, uint32_t expected) {
    for (unsigned naps = 1; *word == expected; naps++) {
        syscall(SYS_futex, word, FUTEX_WAIT, expected, &(struct timespec){.tv_nsec = NAP});
        for (int i = 0; i < POLLS_PER_NAP && *word == expected; i++)
            hls_progress(hls_current_index());
        hls_site_follow_if_stopped();
        if (naps % NAPS_PER_LOOK == 0)
            stop_if_dead((int)((hls_current_index() + naps / NAPS_PER_LOOK) % hls_job->node_size));
    }
}

static void wake_all(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX);
}

static intptr_t no_distance(const void *address) {
    (void)address;
    return 0;
}

static void *same_function(void *function) {
    return function;
}

static bool same_table(const void *table, struct hls_virtual_table *result) {
    struct hls_location location;
    if (!locate_in_module(table, &location))
        return false;
    *result = (struct hls_virtual_table){table, table};
    return true;
}

// Only threads are watched for a stall, or have their clones profiled and placed.
const struct hls_rank_kind process_ranks = {
    .reserve = reserve_segment,
    .sleep = sleep_on,
    .wake_all = wake_all,
    .locate = locate_in_module,
    .distance_from_original = no_distance,
    .own_function = own_function,
    .neutral_function = same_function,
    .neutral_table = same_table,
    .publish = publish_variable,
};
