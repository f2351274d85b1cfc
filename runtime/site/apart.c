// SPDX-License-Identifier: LGPL-3.0-or-later
// Ranks that keep their own copies compute what they would without the pragmas. But a `barrier` on
// `concurrent` data promises each the parts of the others, and without the checks' guards nothing
// tells whether the program counts on that.
#include "runtime/site/apart.h"

#include "runtime/job/job.h"
#include "runtime/registry/registry.h"
#include "runtime/storage/variables.h"

#include <stdlib.h>

static void stop_if_concurrent(uint32_t scopes, const char *site) {
    for (const struct hls_definition *each = hls_has_concurrent_data ? hls_definitions : NULL; each;
         each = each->next)
        if (hls_is_concurrent(each->descriptor) && scopes & 1u << each->descriptor->scope)
            hls_stop(EXIT_FAILURE,
                     "rank %d reached a 'barrier' (%s) after which it would not see the others' "
                     "parts of '%s', since they keep their own copies; remove the cause that was "
                     "given at the start, or set HLS_CHECK=0 if only MPI calls pass the parts on",
                     hls_rank_of(hls_current_index()), site, each->descriptor->name);
}

void watch_rank_apart(void) {
    static struct hls_subscriber subscriber = {.barrier_begins = stop_if_concurrent};
    hls_subscribe(&subscriber);
}
