// SPDX-License-Identifier: LGPL-3.0-or-later
// The plans of the barrier and of the collectives that only move data.
//
// Cost on N nodes: the barrier, broadcast and allgather take log N rounds between leaders, and each
// node receives the data once. The others send one message per pair of nodes, and one per large
// block.
#include "mpi-shim/collective/bundles.h"

#include <sys/param.h>

static int member_ahead(const struct circle *circle, int distance) {
    return member_at(circle, (circle->position + circle->count + distance) % circle->count);
}

// The leader enters the local barrier last, when it has heard from all nodes.
void plan_barrier(struct plan *plan) {
    struct circle circle = circle_of_leaders(plan, 0);
    if (circle.position != NOBODY)
        plan_await_others(plan);
    for (int distance = 1; circle.position != NOBODY && distance < circle.count; distance *= 2) {
        plan_send(plan, member_ahead(&circle, distance), (struct span){0});
        plan_receive(plan, member_ahead(&circle, -distance), (struct span){0});
        plan_wait(plan);
    }
    plan_local_barrier(plan);
}

void plan_tree_broadcast(struct plan *plan, const struct circle *circle, struct span data) {
    int from_root = (circle->position + circle->count - circle->root_position) % circle->count;
    int distance = 1;
    while (distance < circle->count && !(from_root & distance))
        distance *= 2;
    if (from_root > 0) {
        plan_receive(plan, member_ahead(circle, -distance), data);
        plan_wait(plan);
    }
    while ((distance /= 2) > 0)
        if (from_root + distance < circle->count)
            plan_send(plan, member_ahead(circle, distance), data);
}

static void plan_broadcast(struct plan *plan, int root) {
    struct span data = plan->collective->output.first;
    struct circle circle = circle_of_leaders(plan, root);
    // Sharers may use HLS data until they enter, and again as soon as they leave.
    bool is_guarded = circle.position != NOBODY && data.bytes > 0 && span_shared_identity(&data);
    if (is_guarded)
        plan_await_others(plan);
    if (circle.position != NOBODY)
        plan_tree_broadcast(plan, &circle, data);
    if (is_guarded)
        plan_wait(plan);
    plan_local_broadcast(plan, circle.local_leader, data, data);
}

// An allgather's blocks are packed node by node, from the own one on and round.
static struct span nth_packed_block(const struct plan *plan, int number) {
    const struct node_map *map = plan->spread->map;
    int member = map->members[(map->starts[map->own] + number) % plan->spread->whole.size];
    return block_of(&plan->collective->output, member);
}

static bool unpack_blocks(struct plan *plan, const struct move *move) {
    (void)move;
    size_t offset = 0;
    for (int number = 0; number < plan->spread->whole.size; number++) {
        struct span block = nth_packed_block(plan, number);
        span_copy(&block, 0, &plan->result, offset, MIN(block.bytes, plan->result.bytes - offset));
        offset = MIN(offset + block.bytes, plan->result.bytes);
    }
    return true;
}

// Gives where the blocks of the nth node from the own one begin, up to the end of all.
static const size_t *measure_nodes(struct plan *plan) {
    const struct node_map *map = plan->spread->map;
    size_t *offsets = plan_allocate(plan, (map->count + 1) * sizeof *offsets);
    offsets[0] = 0;
    for (int nth = 0, number = 0; nth < map->count; nth++) {
        int position = (map->own + nth) % map->count;
        offsets[nth + 1] = offsets[nth];
        for (int i = map->starts[position]; i < map->starts[position + 1]; i++)
            offsets[nth + 1] += nth_packed_block(plan, number++).bytes;
    }
    return offsets;
}

// Bruck's algorithm: each round doubles the nodes whose blocks the leader has.
static void plan_leader_allgather(struct plan *plan, const struct circle *circle,
                                  struct span input) {
    const size_t *offsets = measure_nodes(plan);
    char *packed = plan_allocate(plan, offsets[circle->count]);
    plan->result = span_of_bytes(packed, offsets[circle->count]);
    struct span *list = plan_allocate(plan, plan->spread->local.size * sizeof *list);
    char *end = packed;
    for (int i = 0; i < plan->spread->local.size; end += list[i++].bytes)
        list[i] = span_of_bytes(end, nth_packed_block(plan, i).bytes);
    plan_local_gather(plan, 0, input, (struct blocks){.list = list});
    for (int held = 1; held < circle->count; held *= 2) {
        int more = MIN(held, circle->count - held);
        plan_receive(plan, member_ahead(circle, held),
                     span_of_bytes(packed + offsets[held], offsets[held + more] - offsets[held]));
        plan_send(plan, member_ahead(circle, -held), span_of_bytes(packed, offsets[more]));
        plan_wait(plan);
    }
}

// Leaves all blocks in the `result` of each leader. Returns whether the member is one.
static bool plan_packing(struct plan *plan) {
    struct span input = plan->collective->input.first;
    struct circle circle = circle_of_leaders(plan, 0);
    if (circle.position == NOBODY)
        plan_local_gather(plan, 0, input, (struct blocks){0});
    else
        plan_leader_allgather(plan, &circle, input);
    return circle.position != NOBODY;
}

static void plan_allgather(struct plan *plan) {
    struct collective *collective = plan->collective;
    struct span input = collective->input.first;
    size_t room = block_of(&collective->output, plan->spread->whole.rank).bytes;
    if (input.bytes > room)
        collective->error =
            mpi_error(MPI_ERR_TRUNCATE, "%zu bytes met a buffer of %zu", input.bytes, room);
    plan_packing(plan);
    plan_delivery(plan, unpack_blocks, false);
}

static void plan_for_each_node(struct plan *plan) {
    const struct collective *collective = plan->collective;
    if (collective->kind == BCAST)
        plan_local_broadcast(plan, 0, collective->input.first, collective->output.first);
    else if (plan_packing(plan))
        plan_move(plan, (struct move){.make = unpack_blocks});
}

enum {
    ROUNDS_PER_BATCH = MOST_OPEN_MESSAGES / 2
};

// The root of a gather asks for the blocks of later batches, or it might have to hold them all.
static bool is_sent_on_request(const struct plan *plan, int round) {
    return plan->collective->kind == GATHER && round >= ROUNDS_PER_BATCH;
}

static bool holds(struct members members, int member) {
    return (unsigned)(member - members.first) < (unsigned)members.count;
}

// In round r a member sends to the one r ahead of it, and receives from the one r behind.
static void start_round(struct plan *plan, struct members destinations) {
    const struct collective *collective = plan->collective;
    MPI_Comm whole = &plan->spread->whole;
    int ahead = (whole->rank + plan->round) % whole->size;
    int behind = (whole->rank + whole->size - plan->round) % whole->size;
    bool sends = holds(destinations, ahead);
    bool receives = holds(collective->sources, behind);
    struct span data =
        sends ? block_of(&collective->input, ahead - destinations.first) : (struct span){0};
    struct span room = receives ? block_of(&collective->output, behind - collective->sources.first)
                                : (struct span){0};
    if (plan->round == 0 && (!receives || (data.base == room.base && data.layout == room.layout)))
        return; // In place.
    // A letter to itself would make the root of a gather take in all that others have sent ahead.
    if (plan->round == 0) {
        store_block(plan->collective, behind, &data);
        return;
    }
    receives = receives && !has_come_in_bundle(plan, behind);
    if (receives)
        start_receive(plan, behind, room);
    if (receives && is_sent_on_request(plan, plan->round))
        start_send(plan, behind, (struct span){0});
    if (sends && !has_left_in_bundle(plan, ahead, data.bytes))
        start_send(plan, ahead, data);
}

// All members cut the rounds into the same batches, so none waits for a later one.
static bool exchange_blocks(struct plan *plan, const struct move *move) {
    while (messages_are_done(plan)) {
        int end = MIN(plan->round + ROUNDS_PER_BATCH, plan->spread->whole.size);
        if (plan->round == end)
            return true;
        for (; plan->round < end; plan->round++)
            start_round(plan, (struct members){move->member, (int)move->count});
    }
    return false;
}

static void plan_exchange(struct plan *plan) {
    const struct collective *collective = plan->collective;
    struct members destinations = peers_of(collective->comm);
    if (collective->kind == GATHER)
        destinations = (struct members){root_member(collective), 1};
    if (collective->input_count == 0)
        destinations.count = 0;
    plan_claim_output(plan);
    plan_bundles(plan);
    MPI_Comm whole = &plan->spread->whole;
    int first_round = (destinations.first + whole->size - whole->rank) % whole->size;
    if (destinations.count > 0 && is_sent_on_request(plan, first_round) &&
        !has_left_in_bundle(plan, destinations.first, collective->input.first.bytes))
        plan_receive(plan, destinations.first, (struct span){0});
    plan_move(plan,
              (struct move){exchange_blocks, destinations.first, .count = destinations.count});
    // On an intercommunicator, each sharer of the output has received it.
    if (collective->kind == BCAST || collective->kind == ALLGATHER)
        plan_local_barrier(plan);
}

void plan_movement(struct plan *plan) {
    const struct collective *collective = plan->collective;
    bool all_get_the_same = !comm_is_inter(collective->comm) || collective->audience == WHOLE_TEAM;
    if (collective->audience == EACH_NODE)
        plan_for_each_node(plan);
    else if (collective->kind == BCAST && all_get_the_same)
        plan_broadcast(plan, collective->sources.first);
    else if (collective->kind == ALLGATHER && all_get_the_same)
        plan_allgather(plan);
    else
        plan_exchange(plan);
}
