// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/collectives.h"

#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/registry/shared.h"
#include "runtime/stacks/source.h"
#include "runtime/sync/region.h"

#include <stdlib.h>

void hls_stop_for_same_output(const char *call, int other, const void *output) {
    hls_stop(EXIT_FAILURE,
             "%s gives ranks %d and %d different results, but both go to the same bytes of "
             "HLS variable '%s'; give each rank a part of its own, or a private buffer",
             call, hls_rank_of(hls_current_index()), other, hls_shared_name(output));
}

// The ranks left out would see their own input change, or reduce it a second time.
void hls_check_reduced_in_place(const char *call, const void *output, int covered) {
    int index = hls_current_index();
    if (covered < hls_sharer_count(output) && !hls_region_site(index))
        hls_stop(EXIT_FAILURE,
                 "rank %d called %s in place on HLS variable '%s' with %d of the %d ranks that "
                 "share it; reduce over all of them, or inside 'single', or from a private buffer",
                 hls_rank_of(index), call, hls_shared_name(output), covered,
                 hls_sharer_count(output));
}

void hls_stop_if_parked(const char *call, int other, int index) {
    int own = hls_current_index();
    if (hls_region_parks(own, index))
        hls_stop(EXIT_FAILURE,
                 "rank %d called %s inside 'single' (%s) while rank %d waits for it; move the "
                 "call after the region",
                 hls_rank_of(own), call, hls_region_site(own), other);
}

void hls_check_reduced_parts(const char *call, const void *input, int count, bool was_zeros,
                             bool needs_each_copy) {
    if (hls_checks == HLS_CHECKS_OFF)
        hls_mistake(hls_current_index(),
                    "called %s at %s on '%s', of which ranks may have written parts, and that "
                    "takes the checks; leave out --no-check and -fsanitize=thread, or reduce from "
                    "a private buffer",
                    call, hls_source_trail(NULL).text, hls_shared_name(input));
    const char *cause = needs_each_copy ? "this call needs each rank's own copy"
                        : count < hls_sharer_count(input)
                            ? "only some of the ranks that share it take part"
                        : !was_zeros ? "those were not written over zeros"
                                     : NULL;
    if (cause)
        hls_mistake(
            hls_current_index(),
            "called %s at %s on '%s', of which ranks may have written parts, but %s, so the "
            "result cannot be known; clear it in a 'single' first and reduce over all its "
            "ranks, or reduce from a private buffer",
            call, hls_source_trail(NULL).text, hls_shared_name(input), cause);
}
