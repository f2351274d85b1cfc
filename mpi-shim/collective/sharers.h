// SPDX-License-Identifier: LGPL-3.0-or-later
// Collectives on HLS data. The *sharers* are the members whose output is the same bytes. Those are
// written once, after all have entered, and no sharer leaves before that.
#pragma once

#include "mpi-shim/collective/collective.h"

// For a member whose output is HLS data, once all have arrived. Stops the job if members with
// different results have the same output.
void find_sharers(struct collective *collective);

void announce_share_written(struct collective *collective);

// Uses `cursor`, which announce_share_written clears.
bool all_shares_are_written(struct collective *collective);

// These stop the job if the call is one that HLS data or `single` forbids.
void stop_if_reducing_part_of_instance(const struct collective *collective);
void stop_if_members_are_parked(const struct collective *collective);

extern struct hls_collectives collectives_begun __attribute__((visibility("hidden")));

// Even before there is HLS data, since the ranks' counts must agree when a library brings some.
static inline void count_collective(const struct team *team) {
    struct hls_collectives *begun = &collectives_begun;
    begun->whole += team->fills_node;
    begun->partial = team->fills_node ? 0 : begun->partial + 1;
    HLS_IF_CHECKING(hls_check_collective(*begun));
}

// Tell the checks of the HLS data that the collective writes.
void announce_output(const struct collective *collective);
void announce_end(const struct collective *collective);
