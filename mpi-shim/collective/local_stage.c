// SPDX-License-Identifier: LGPL-3.0-or-later
// The moves of a plan that are collectives of the local team.
#include "mpi-shim/collective/plan.h"

#include "mpi-shim/collective/parts.h"
#include "runtime/job/job.h"

#include <stdlib.h>

// Describes what the calls of the same names would, given the member's own part of their arguments.
static void describe(struct plan *plan, const struct move *move) {
    MPI_Comm comm = &plan->spread->local;
    bool is_root = comm->rank == move->member;
    struct collective *local = &plan->local;
    *local = (struct collective){
        .kind = move->kind,
        .root = move->member,
        .comm = comm,
        .advance = advance_movement,
        .input.first = move->from,
        .output = move->to,
        .call = plan->collective->call,
        .team = comm->team,
        .loan = &plan->loan,
    };
    if (move->member == NOBODY) { // It only shows its output.
        local->root = 0;
    } else if (move->kind == BARRIER) {
        local->advance = advance_barrier;
    } else if (move->kind == BCAST || move->kind == SCATTER) {
        local->input.step = move->kind == SCATTER ? (ptrdiff_t)move->from.bytes : 0;
        local->input_count = is_root * (move->kind == SCATTER ? comm->size : 1);
        local->sources = (struct members){move->member, 1};
        local->readers = is_root ? comm->size - 1 : 0;
        local->is_sole_reader = comm->size == 2;
    } else if (move->kind == GATHER) {
        local->input_count = 1;
        local->sources.count = is_root ? comm->size : 0;
        local->readers = !is_root;
        local->is_sole_reader = is_root;
    } else {
        local->advance = advance_reduction;
        local->sources.count = comm->size;
        local->count = move->count;
        local->outputs = (struct members){move->member, 1};
        local->reducer = plan->collective->reducer;
    }
}

static bool run_locally(struct plan *plan, const struct move *move) {
    struct collective *local = &plan->local;
    if (plan->round == 0)
        describe(plan, move);
    plan->round = 1;
    uint64_t step = local->team->step;
    bool is_done = local->advance(local);
    if (local->team->step != step && local->root != local->team->member)
        hls_ring(hls_index_of(member_rank(local->team, local->root))); // For others_have_entered.
    plan->collective->error = plan->collective->error ?: local->error;
    if (local->sharers > 1) {
        plan->collective->sharers = local->sharers;
        plan->collective->sharer_position = local->sharer_position;
    }
    return is_done;
}

static bool others_have_entered(struct plan *plan, const struct move *move) {
    (void)move;
    const struct team *team = plan->spread->local.team;
    for (; plan->round < team->size; plan->round++)
        if (plan->round != team->member &&
            !stamp_has_reached(&slot_at(team, plan->round, team->step + 1)->stamp, team->step + 1))
            return false;
    return true;
}

void plan_await_others(struct plan *plan) {
    plan_move(plan, (struct move){.make = others_have_entered});
}

void plan_local_barrier(struct plan *plan) {
    plan_move(plan, (struct move){run_locally, .kind = BARRIER});
}

void plan_local_broadcast(struct plan *plan, int root, struct span from, struct span to) {
    plan_move(plan, (struct move){run_locally, root, BCAST, .from = from, .to.first = to});
}

void plan_local_gather(struct plan *plan, int root, struct span from, struct blocks to) {
    plan_move(plan, (struct move){run_locally, root, GATHER, .from = from, .to = to});
}

void plan_local_scatter(struct plan *plan, int root, struct span first, struct span to) {
    plan_move(plan, (struct move){run_locally, root, SCATTER, .from = first, .to.first = to});
}

void plan_local_reduce(struct plan *plan, int root, size_t count, struct span to) {
    plan_move(plan, (struct move){run_locally, root, REDUCE, count, plan->collective->input.first,
                                  .to.first = to});
}

static bool show_input(struct plan *plan, const struct move *move) {
    struct team *team = plan->spread->local.team;
    if (!next_slot(team))
        return false;
    show_parts(team, &move->from);
    return true;
}

static bool refuse_parts(struct plan *plan, const struct move *move) {
    (void)move;
    const struct team *team = plan->spread->local.team;
    free(find_zeroed_sources(team, (struct members){0, team->size}, true));
    return true;
}

void plan_comparison_of_inputs(struct plan *plan) {
    plan_move(plan, (struct move){show_input, .from = plan->collective->input.first});
    plan_local_barrier(plan);
    plan_move(plan, (struct move){.make = refuse_parts});
}

void plan_claim_output(struct plan *plan) {
    const struct collective *collective = plan->collective;
    const struct blocks *output = &collective->output;
    struct span block = output->first;
    for (int i = 0; output->list && i < collective->sources.count && block.bytes == 0; i++)
        block = output->list[i];
    plan_move(plan, (struct move){run_locally, NOBODY, collective->kind, .to.first = block});
}

// Skips the next move, unless the member is the first of its output's sharers.
static bool defer_to_first_sharer(struct plan *plan, const struct move *move) {
    (void)move;
    plan->next_move += plan->local.sharer_position > 0;
    return true;
}

void plan_delivery(struct plan *plan, mover *unpack, bool is_own) {
    struct span whereabouts = span_of_bytes(&plan->result, sizeof plan->result);
    if (!is_own)
        plan_local_broadcast(plan, 0, whereabouts, whereabouts);
    plan_claim_output(plan);
    plan_move(plan, (struct move){.make = defer_to_first_sharer});
    plan_move(plan, (struct move){.make = unpack});
    plan_local_barrier(plan);
}
