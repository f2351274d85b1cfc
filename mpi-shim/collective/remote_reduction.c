// SPDX-License-Identifier: LGPL-3.0-or-later
// The plans of the reductions. A node reduces its own inputs first, unless that would change the
// order of an operation that does not commute; then, in scans and on intercommunicators, all
// members take part in the second stage. The order depends only on where the members are, so
// results repeat.
//
// Cost on N nodes: log N rounds between leaders. In a large allreduce they are twice as many, and a
// node sends and receives the data twice in all.
#include "mpi-shim/collective/plan.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    SMALLEST_HALVED = 256 << 10
};

struct reduction {
    struct plan *plan;
    MPI_Datatype type;
    size_t count;
    struct circle circle;
    // Buffers of the type.
    char *sum;
    char *incoming;
};

struct item_range {
    size_t first;
    size_t count;
};

static char *allocate_items(const struct reduction *reduction) {
    MPI_Datatype type = reduction->type;
    // A user's function may touch all of an item, padding too, and needs it aligned.
    ptrdiff_t reach = (ptrdiff_t)(MAX(reduction->count, 1) - 1) * type->extent;
    ptrdiff_t low = MIN(type->lower_bound, type->true_lower_bound) + MIN(reach, 0);
    ptrdiff_t high =
        MAX(type->lower_bound + type->extent, type->true_lower_bound + type->true_extent) +
        MAX(reach, 0);
    low &= -(ptrdiff_t) _Alignof(max_align_t);
    return (char *)plan_allocate(reduction->plan, high - low) - low;
}

static struct span part_of(const struct reduction *reduction, char *buffer,
                           struct item_range items) {
    return span_of(buffer + (ptrdiff_t)items.first * reduction->type->extent, items.count,
                   reduction->type);
}

static struct item_range all_items(const struct reduction *reduction) {
    return (struct item_range){0, reduction->count};
}

static struct span all_of(const struct reduction *reduction, char *buffer) {
    return part_of(reduction, buffer, all_items(reduction));
}

// In both, the bases of the spans are buffers of the type, and `to` gets the result.
static bool prepend(struct plan *plan, const struct move *move) {
    reducer_apply(&plan->collective->reducer, move->from.base, move->to.first.base, move->count);
    return true;
}

static bool append(struct plan *plan, const struct move *move) {
    const struct reducer *reducer = &plan->collective->reducer;
    char *sum = move->to.first.base;
    if (reducer->kernel) {
        reducer->kernel(sum, sum, move->from.base, move->count);
        return true;
    }
    reducer_apply(reducer, sum, move->from.base, move->count);
    struct span to = span_of(sum, move->count, reducer->type);
    struct span from = span_of(move->from.base, move->count, reducer->type);
    span_copy(&to, 0, &from, 0, to.bytes);
    return true;
}

static void plan_combine(const struct reduction *reduction, mover *combine, char *sum,
                         struct item_range items) {
    ptrdiff_t offset = (ptrdiff_t)items.first * reduction->type->extent;
    if (items.count > 0 && reduction->type->size > 0)
        plan_move(reduction->plan, (struct move){combine, .count = items.count,
                                                 .from.base = reduction->incoming + offset,
                                                 .to.first.base = sum + offset});
}

static void plan_give(const struct reduction *reduction, int position, struct item_range items) {
    plan_send(reduction->plan, member_at(&reduction->circle, position),
              part_of(reduction, reduction->sum, items));
}

// Both wait for all messages. The first adds the items to the sum, and the second replaces its own.
static void plan_absorb(const struct reduction *reduction, int position, struct item_range items) {
    plan_receive(reduction->plan, member_at(&reduction->circle, position),
                 part_of(reduction, reduction->incoming, items));
    plan_wait(reduction->plan);
    plan_combine(reduction, position < reduction->circle.position ? prepend : append,
                 reduction->sum, items);
}

static void plan_take(const struct reduction *reduction, int position, struct item_range items) {
    plan_receive(reduction->plan, member_at(&reduction->circle, position),
                 part_of(reduction, reduction->sum, items));
    plan_wait(reduction->plan);
}

// Up a binomial tree to position `top`, which keeps the order if it is 0.
static void plan_tree(const struct reduction *reduction, int top) {
    int count = reduction->circle.count;
    int from_top = (reduction->circle.position + count - top) % count;
    int distance = 1;
    for (; distance < count && !(from_top & distance); distance *= 2)
        if (from_top + distance < count)
            plan_absorb(reduction, (top + from_top + distance) % count, all_items(reduction));
    if (from_top > 0)
        plan_give(reduction, (top + from_top - distance) % count, all_items(reduction));
    plan_wait(reduction->plan);
}

// A power of two of the positions exchange sums with partners ever further away. The first `extra`
// of them stand for two positions each. Large sums are halved at each round, and joined on the way
// back.
static void plan_butterfly(const struct reduction *reduction, int extra, int distance,
                           struct item_range items) {
    int position = reduction->circle.position;
    if (distance == reduction->circle.count - extra)
        return;
    int partner = (position < 2 * extra ? position / 2 : position - extra) ^ distance;
    partner = partner < extra ? 2 * partner : partner + extra;
    bool halves = items.count * reduction->type->size >= SMALLEST_HALVED;
    struct item_range low = {items.first, items.count / 2};
    struct item_range high = {low.first + low.count, items.count - low.count};
    struct item_range kept = !halves ? items : position < partner ? low : high;
    struct item_range given = !halves ? items : position < partner ? high : low;
    plan_give(reduction, partner, given);
    plan_absorb(reduction, partner, kept);
    plan_butterfly(reduction, extra, 2 * distance, kept);
    if (halves) {
        plan_give(reduction, partner, kept);
        plan_take(reduction, partner, given);
    }
}

static void plan_sum_for_all(const struct reduction *reduction) {
    int position = reduction->circle.position;
    int extra = reduction->circle.count - (1 << (31 - __builtin_clz(reduction->circle.count)));
    struct item_range all = all_items(reduction);
    if (position < 2 * extra && position % 2 == 1) {
        plan_give(reduction, position - 1, all);
        plan_wait(reduction->plan);
        plan_take(reduction, position - 1, all);
        return;
    }
    if (position < 2 * extra)
        plan_absorb(reduction, position + 1, all);
    plan_butterfly(reduction, extra, 1, all);
    if (position < 2 * extra)
        plan_give(reduction, position + 1, all);
}

static bool reduces_by_node(const struct plan *plan) {
    const struct collective *collective = plan->collective;
    return collective->kind < SCAN && !comm_is_inter(collective->comm) &&
           (collective->reducer.op->commutes || plan->spread->map->is_in_order);
}

// Chooses the circle, and gives each of its positions a sum to begin with.
static void plan_first_stage(struct reduction *reduction, int root) {
    struct plan *plan = reduction->plan;
    const struct collective *collective = plan->collective;
    MPI_Comm comm = collective->comm;
    bool by_node = reduces_by_node(plan);
    struct members own_group = {team_first_local(comm), comm->size};
    reduction->circle =
        by_node ? circle_of_leaders(plan, root) : circle_of_members(plan, own_group, root);
    struct span sum = {0};
    if (reduction->circle.position != NOBODY) {
        const struct span *output = &collective->output.first;
        bool may_use_output = (collective->kind == REDUCE || collective->kind == ALLREDUCE) &&
                              by_node && output->bytes > 0 && !collective->identity;
        reduction->sum =
            may_use_output ? output->base - (output->layout ? 0 : reduction->type->true_lower_bound)
                           : allocate_items(reduction);
        reduction->incoming = allocate_items(reduction);
        sum = all_of(reduction, reduction->sum);
    }
    if (by_node)
        plan_local_reduce(plan, reduction->circle.local_leader, reduction->count, sum);
    else
        plan_copy(plan, sum, collective->input.first);
    plan->result = sum;
}

static bool unpack_own_items(struct plan *plan, const struct move *move) {
    (void)move;
    const struct collective *collective = plan->collective;
    span_copy(&collective->output.first, 0, &plan->result,
              collective->first_item * collective->reducer.type->size,
              collective->output.first.bytes);
    return true;
}

static void plan_reduce(struct reduction *reduction) {
    struct plan *plan = reduction->plan;
    const struct circle *circle = &reduction->circle;
    plan_first_stage(reduction, root_member(plan->collective));
    if (circle->position == NOBODY)
        return;
    int top = plan->collective->reducer.op->commutes ? circle->root_position : 0;
    plan_tree(reduction, top);
    if (circle->position == top && top != circle->root_position)
        plan_give(reduction, circle->root_position, all_items(reduction));
    if (circle->position == circle->root_position && top != circle->root_position)
        plan_take(reduction, top, all_items(reduction));
    if (circle->position == circle->root_position)
        plan_copy(plan, plan->collective->output.first, plan->result);
}

static void plan_allreduce(struct reduction *reduction) {
    struct plan *plan = reduction->plan;
    plan_first_stage(reduction, 0);
    if (reduction->circle.position != NOBODY)
        plan_sum_for_all(reduction);
    if (plan->collective->kind == ALLREDUCE)
        plan_local_broadcast(plan, 0, plan->result, plan->collective->output.first);
    else
        plan_delivery(plan, unpack_own_items, false);
}

// After the round at some distance, a sum covers twice as many members.
static void plan_scan(struct reduction *reduction) {
    struct plan *plan = reduction->plan;
    plan_first_stage(reduction, 0);
    int position = reduction->circle.position;
    char *before = plan->collective->kind == EXSCAN ? allocate_items(reduction) : NULL;
    for (int distance = 1; distance < reduction->circle.count; distance *= 2) {
        if (position + distance < reduction->circle.count)
            plan_give(reduction, position + distance, all_items(reduction));
        if (position < distance)
            continue;
        plan_absorb(reduction, position - distance, all_items(reduction));
        if (before && distance == 1)
            plan_copy(plan, all_of(reduction, before), all_of(reduction, reduction->incoming));
        else if (before)
            plan_combine(reduction, prepend, before, all_items(reduction));
    }
    plan->result = all_of(reduction, before ?: reduction->sum);
    plan_claim_output(plan);
    plan_move(plan, (struct move){.make = unpack_own_items});
}

// Each group reduces to its first member, which passes the sum to the other group.
static void plan_between_groups(struct reduction *reduction) {
    struct plan *plan = reduction->plan;
    const struct collective *collective = plan->collective;
    int other = team_first_peer(collective->comm);
    if (collective->named_root == MPI_ROOT) {
        plan_receive(plan, other, collective->output.first);
        return;
    }
    plan_first_stage(reduction, team_first_local(collective->comm));
    plan_tree(reduction, 0);
    if (reduction->circle.position == 0)
        plan_send(plan, collective->kind == REDUCE ? root_member(collective) : other, plan->result);
    if (collective->kind == REDUCE)
        return;
    plan->result = all_of(reduction, reduction->incoming);
    if (reduction->circle.position == 0)
        plan_receive(plan, other, plan->result);
    plan_wait(plan);
    plan_tree_broadcast(plan, &reduction->circle, plan->result);
    plan_delivery(plan, unpack_own_items, true);
}

void plan_reduction(struct plan *plan) {
    const struct collective *collective = plan->collective;
    if (!reduces_by_node(plan))
        plan_comparison_of_inputs(plan);
    if (collective->named_root == MPI_PROC_NULL)
        return;
    MPI_Datatype type = collective->reducer.type;
    struct reduction reduction = {plan, type,
                                  .count = collective->input.first.bytes / MAX(type->size, 1)};
    if (comm_is_inter(collective->comm))
        plan_between_groups(&reduction);
    else if (collective->kind == REDUCE)
        plan_reduce(&reduction);
    else if (collective->kind < SCAN)
        plan_allreduce(&reduction);
    else
        plan_scan(&reduction);
}
