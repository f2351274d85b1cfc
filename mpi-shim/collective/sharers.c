// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/sharers.h"

#include "runtime/check/collectives.h"
#include "runtime/job/job.h"
#include "runtime/sync/wait.h"

struct hls_collectives collectives_begun;

static bool is_sharer(const struct collective *collective, int member) {
    return read_slot(collective, member)->output == collective->identity;
}

static const char *first_output(const struct collective *collective) {
    struct span block = block_of(&collective->output, 0);
    for (int number = 1; block.bytes == 0; number++)
        block = block_of(&collective->output, number);
    return span_first_byte(&block);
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
            hls_stop_for_same_output(collective->call, member_rank(team, member),
                                     first_output(collective));
        collective->sharers++;
    }
}

void announce_share_written(struct collective *collective) {
    const struct team *team = collective->team;
    collective->cursor = 0;
    hls_check_call_meets();
    hls_show_release(&team->seats->written);
    // Release: publishes the share.
    atomic_store_explicit(&team->seats[team->member].written, team->step, memory_order_release);
    if (!hls_prepare_to_ring())
        return;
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
    hls_show_acquire(&team->seats->written);
    return true;
}

void stop_if_reducing_part_of_instance(const struct collective *collective) {
    const char *address = span_first_byte(&collective->output.first);
    MPI_Group group = collective->comm->group;
    int covered = 0;
    for (int rank = 0; rank < group->size; rank++)
        covered += hls_is_sharer(address, hls_index_of(group_world_rank(group, rank)));
    hls_check_reduced_in_place(self.call, address, covered);
}

void stop_if_members_are_parked(const struct collective *collective) {
    for (int member = 0; member < collective->team->size; member++) {
        int rank = member_rank(collective->team, member);
        hls_stop_if_parked(self.call, rank, hls_index_of(rank));
    }
}

static int count_outputs(const struct collective *collective) {
    return collective->output.list || collective->output.step ? collective->sources.count : 1;
}

void announce_output(const struct collective *collective) {
    for (int number = 0; number < count_outputs(collective); number++) {
        struct span block = block_of(&collective->output, number);
        if (block.bytes == 0)
            continue;
        if (span_shared_identity(&block))
            hls_check_output(span_first_byte(&block));
        return;
    }
}

// Consecutive pieces of the output.
struct run {
    const struct collective *collective;
    char *start;
    size_t bytes;
};

static void end_run(const struct run *run) {
    if (run->bytes > 0 && run->collective->sharer_position == 0)
        hls_check_merged(run->start, run->bytes);
}

static int extend_run(void *context, char *start, size_t bytes) {
    struct run *run = context;
    if (start != run->start + run->bytes) {
        end_run(run);
        *run = (struct run){run->collective, start, 0};
    }
    run->bytes += bytes;
    return 0;
}

void announce_end(const struct collective *collective) {
    struct run run = {collective, NULL, 0};
    for (int number = 0; number < count_outputs(collective); number++) {
        struct span block = block_of(&collective->output, number);
        if (block.bytes > 0 && !span_shared_identity(&block))
            return;
        span_visit(&block, 0, block.bytes, extend_run, &run);
    }
    end_run(&run);
    if (collective->sharers > 1)
        hls_check_delivered(run.start, run.bytes,
                            collective->kind == BCAST ? collective->named_root : -1,
                            collective->call);
}
