// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/sharers.h"

#include "runtime/job/job.h"
#include "runtime/sync/region.h"
#include "runtime/sync/wait.h"

#include <stdlib.h>

static bool is_sharer(const struct collective *collective, int member) {
    return read_slot(collective, member)->output == collective->identity;
}

static const char *output_name(const struct collective *collective) {
    struct span block = block_of(&collective->output, 0);
    for (int number = 1; block.bytes == 0; number++)
        block = block_of(&collective->output, number);
    return hls_shared_name(span_first_byte(&block));
}

// The two groups of an intercommunicator get different results.
static bool has_same_result(const struct collective *collective, int member) {
    MPI_Comm comm = collective->comm;
    return collective->kind == BCAST ||
           ((collective->kind == ALLGATHER || collective->kind == ALLREDUCE) &&
            (unsigned)(member - team_first_local(comm)) < (unsigned)comm->size);
}

void find_sharers(struct collective *collective) {
    const struct team *team = collective->team;
    for (int member = 0; member < team->size; member++) {
        if (!is_sharer(collective, member))
            continue;
        if (member == team->member)
            collective->sharer_position = collective->sharers;
        else if (!has_same_result(collective, member))
            hls_stop(EXIT_FAILURE,
                     "%s gives ranks %d and %d different results, but both go to the same bytes of "
                     "HLS variable '%s'; give each rank a part of its own, or a private buffer",
                     collective->call, self.rank, member_rank(team, member),
                     output_name(collective));
        collective->sharers++;
    }
}

void announce_share_written(struct collective *collective) {
    const struct team *team = collective->team;
    collective->cursor = 0;
    // Release: publishes the share.
    atomic_store_explicit(&team->seats[team->member].written, team->step, memory_order_release);
    hls_prepare_to_ring();
    for (int member = 0; member < team->size; member++)
        if (member != team->member && is_sharer(collective, member))
            hls_ring_prepared(hls_index_of(member_rank(team, member)));
}

bool all_shares_are_written(struct collective *collective) {
    const struct team *team = collective->team;
    for (; collective->cursor < team->size; collective->cursor++)
        if (is_sharer(collective, collective->cursor) &&
            atomic_load_explicit(&team->seats[collective->cursor].written, memory_order_acquire) <
                team->step)
            return false;
    return true;
}

// The ranks left out would see their own input change, or reduce it a second time.
void stop_if_reducing_part_of_instance(const struct collective *collective) {
    const char *address = span_first_byte(&collective->output.first);
    MPI_Group group = collective->comm->group;
    int covered = 0;
    for (int rank = 0; rank < group->size; rank++)
        covered += hls_is_sharer(address, hls_index_of(group_world_rank(group, rank)));
    if (covered < hls_sharer_count(address) && !hls_region_site(self.index))
        hls_stop(EXIT_FAILURE,
                 "rank %d called %s in place on HLS variable '%s' with %d of the %d ranks that "
                 "share it; reduce over all of them, or inside 'single', or from a private buffer",
                 self.rank, self.call, output_name(collective), covered, hls_sharer_count(address));
}

void stop_if_members_are_parked(const struct collective *collective) {
    for (int member = 0; member < collective->team->size; member++) {
        int rank = member_rank(collective->team, member);
        if (hls_region_parks(self.index, hls_index_of(rank)))
            hls_stop(EXIT_FAILURE,
                     "rank %d called %s inside 'single' (%s) while rank %d waits for it; move the "
                     "call after the region",
                     self.rank, self.call, hls_region_site(self.index), rank);
    }
}
